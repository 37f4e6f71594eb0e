# A user's project: it knows the library only as installed.
cmake_minimum_required(VERSION 3.18)
project(host_test LANGUAGES CXX)
find_package(kemflow 0.1 REQUIRED)
add_executable(host_test host_test.cpp)
target_link_libraries(host_test PRIVATE kemflow::kemflow)
