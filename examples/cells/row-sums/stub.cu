int main(int argc, char** argv) {
  // TODO
}
