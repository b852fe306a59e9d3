/* Usage: verify_replay FILE KEY_FILE
 * Prints the library's verdict, and the hash where it stopped. The key is 32 raw bytes. */
#include <inttypes.h>
#include <pitwall/c/replay.h>
#include <stdio.h>

static uint32_t read_file(const char* path, uint8_t* into, size_t capacity) {
  FILE* file = fopen(path, "rb");
  if (file == NULL) return 0;
  const size_t size = fread(into, 1, capacity, file);
  fclose(file);
  return (uint32_t)size;
}

int main(int argc, char** argv) {
  static uint8_t file[1 << 24], key[PITWALL_KEY_BYTES];
  if (argc != 3 || read_file(argv[2], key, sizeof key) != sizeof key) return 2;
  PitwallReplay* replay = pitwall_replay_open(file, read_file(argv[1], file, sizeof file), key, 1);
  while (pitwall_replay_verify(replay) == PITWALL_VERDICT_PENDING) continue;
  PitwallReplayStatus status;
  pitwall_replay_status(replay, &status, sizeof status);
  printf("%s %016" PRIx64 "\n", pitwall_name(PITWALL_NAMES_VERDICT, status.verdict), status.hash);
  pitwall_replay_free(replay);
  return 0;
}
