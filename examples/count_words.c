// Counts, lists and searches the words of a text on the CPU, from C.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tallybench/tallybench.h>

static void check(tallybench_status status) {
  if (status == TALLYBENCH_OK) return;
  fprintf(stderr, "%s\n", tallybench_last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  const char* const text = "to be or not to be";
  const size_t bytes = strlen(text);
  tallybench_context* context = NULL;
  check(tallybench_context_create_cpu(0, &context));

  uint64_t count = 0;
  uint64_t offset = 0;
  check(tallybench_word_count(context, text, bytes, &count, NULL));
  check(tallybench_find_first(context, text, bytes, "not", 3, &offset, NULL));
  printf("%" PRIu64 " words, with \"not\" at byte %" PRIu64 "\n", count, offset);

  // With too little room the status would be TALLYBENCH_TOO_SMALL, and `size` what is needed.
  enum { word_room = 16, letter_room = 64 };
  tallybench_word words[word_room];
  char letters[letter_room];
  tallybench_list_size size;
  check(tallybench_word_frequency(context, text, bytes, words, word_room, letters, letter_room, &size, NULL));
  uint64_t listed = 0;
  for (size_t i = 0; i < size.words; ++i) {
    printf("%" PRIu64 " %.*s\n", words[i].count, (int)words[i].length, letters + words[i].offset);
    listed += words[i].count;
  }

  tallybench_context_destroy(context);
  return count == 6 && offset == 9 && size.words == 4 && listed == count ? EXIT_SUCCESS : EXIT_FAILURE;
}
