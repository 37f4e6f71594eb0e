// Starts a fabric server, and gives it orders.
#pragma once
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>
#include <string>

#include "fabric_protocol.hpp"

namespace fabric {

class Client {
 public:
  explicit Client(std::string program) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) stopped();
    socket_ = ends[0];
    const timeval deadline{60, 0};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &deadline, sizeof deadline);
    setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &deadline, sizeof deadline);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);  // Ctrl-C is the caller's to handle
    const std::array<char*, 2> arguments{program.data(), nullptr};
    const int error =
        posix_spawn(&server_, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error == 0) return;
    close(socket_);
    stopped();
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() {
    kill(server_, SIGKILL);
    waitpid(server_, nullptr, 0);
    close(socket_);
  }

  // `words` is the CPU's view, for a flush or an invalidation.
  uint64_t order(Verb verb, uint64_t address, uint64_t value = 0, void* words = nullptr) {
    Order sent{verb, address, value};
    move(true, &sent, sizeof sent);
    if (verb == Verb::flush) move(true, words, sizeof(uint64_t) * value);
    uint64_t answer = 0;
    move(false, &answer, sizeof answer);
    if (verb == Verb::invalidate) move(false, words, sizeof(uint64_t) * answer);
    return answer;
  }

 private:
  [[noreturn]] static void stopped() { throw std::runtime_error("the simulator stopped"); }

  void move(bool outwards, void* data, size_t size) const {
    for (size_t done = 0; done < size;) {
      char* rest = static_cast<char*>(data) + done;
      const size_t left = size - done;
      const ssize_t moved =  // NOLINTNEXTLINE(*BlockInCriticalSection): it has a deadline
          outwards ? send(socket_, rest, left, MSG_NOSIGNAL) : recv(socket_, rest, left, 0);
      if (moved < 0 && errno == EINTR) continue;
      if (moved <= 0) stopped();
      done += moved;
    }
  }

  int socket_ = -1;
  pid_t server_ = 0;
};

}  // namespace fabric
