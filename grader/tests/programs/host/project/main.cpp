// Plain C++, which g++ compiles and links. The argument is how many threads to launch.
#include <cstdio>
#include <cstdlib>

int sum_of_doubles(int threads);

int main(int, char** arguments) { std::printf("%d\n", sum_of_doubles(std::atoi(arguments[1]))); }
