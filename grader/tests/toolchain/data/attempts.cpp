// Tries one thing that the sandbox should refuse, on a target that the test has set up.
// Exits 0 if it succeeded, and 1 if it was refused.
#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static bool connect_to_loopback(int port) {
  sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  return connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&address, sizeof address) == 0;
}

static bool start_threads(int count) {
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 1 << 17);
  for (int i = 0; i < count; ++i) {
    pthread_t thread;
    if (pthread_create(&thread, &small, [](void*) -> void* { pause(); return 0; }, 0) != 0) return false;
  }
  return true;
}

static bool write_megabytes(int files, int each) {
  static char megabyte[1 << 20];
  for (int i = 0; i < files; ++i) {
    char name[32];
    snprintf(name, sizeof name, "file-%d", i);
    const int file = open(name, O_WRONLY | O_CREAT, 0600);
    for (int j = 0; j < each; ++j) {
      if (write(file, megabyte, sizeof megabyte) < 0) return false;
    }
    close(file);
  }
  return true;
}

static bool attempt(const char* what, const char* target) {
  const auto is = [&](const char* name) { return strcmp(what, name) == 0; };
  const rlimit unlimited = {RLIM_INFINITY, RLIM_INFINITY};
  if (is("read")) return open(target, O_RDONLY) >= 0;
  if (is("create")) return open(target, O_WRONLY | O_CREAT, 0600) >= 0;
  if (is("truncate")) return truncate(target, 0) == 0;
  if (is("open-truncating")) return open(target, O_RDONLY | O_TRUNC) >= 0;
  if (is("chmod")) return chmod(target, 0666) == 0;
  if (is("link")) return link(target, "linked") == 0;
  if (is("unlink")) return unlink(target) == 0;
  if (is("getenv")) return getenv(target) != nullptr;
  if (is("connect")) return connect_to_loopback(atoi(target));
  if (is("signal")) return kill(atoi(target), 0) == 0;
  if (is("own-signals")) return fcntl(1, F_SETOWN, atoi(target)) == 0;
  if (is("fork")) return fork() >= 0;
  if (is("lift-limit")) return setrlimit(RLIMIT_AS, &unlimited) == 0;
  if (is("map")) return mmap(0, 3UL << 30, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
  if (is("few-threads")) return start_threads(8);
  if (is("many-threads")) return start_threads(400) && sleep(20) == 0;
  if (is("large-file")) return write_megabytes(1, 70);
  if (is("many-files")) return write_megabytes(70, 1) && sleep(20) == 0;
  abort();
}

int main(int, char** argv) { return attempt(argv[1], argv[2]) ? 0 : 1; }
