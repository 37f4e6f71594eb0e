cmake_minimum_required(VERSION 3.18)
project(kemflow VERSION 0.1.0 LANGUAGES CXX)
include(GNUInstallDirs)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra -Wno-psabi)
find_package(Threads REQUIRED)

add_library(kemflow STATIC src/device.cpp src/kem.cpp src/scheme.cpp src/session.cpp)
add_library(kemflow::kemflow ALIAS kemflow)
target_compile_features(kemflow PUBLIC cxx_std_17)
target_include_directories(kemflow
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ../hls)
target_link_libraries(kemflow PUBLIC Threads::Threads)

if(SKBUILD)
  set(PYBIND11_FINDPYTHON ON)
  find_package(pybind11 CONFIG REQUIRED)
  pybind11_add_module(_host NO_EXTRAS python/module.cpp)
  target_link_libraries(_host PRIVATE kemflow)
  install(TARGETS _host DESTINATION kemflow)
  # An editable install reads the kernels from the checkout.
  if(NOT SKBUILD_STATE STREQUAL "editable")
    install(DIRECTORY ../hls DESTINATION kemflow)
    install(DIRECTORY ../overlay/ DESTINATION kemflow/overlay-files)
  endif()
endif()
