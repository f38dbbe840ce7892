// Values two portfolios on the CPU, from C.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <tallybench/tallybench.h>

static int succeeds(tallybench_status status) {
  if (status != TALLYBENCH_OK) fprintf(stderr, "%s\n", tallybench_last_error());
  return status == TALLYBENCH_OK;
}

int main(void) {
  // A name is 8 bytes here, padded with zeros, and those of positions must be aligned to 8.
  typedef union {
    char text[8];
    uint64_t alignment;
  } name;
  const name priced[] = {{"AAA"}, {"BBB"}};
  const tallybench_quote quotes[] = {{10, 0.5}, {20, -1}};
  const name held[] = {{"AAA"}, {"BBB"}, {"CCC"}, {"BBB"}};
  const double shares[] = {1, 2, 3, 4};
  const uint64_t offsets[] = {0, 3, 4};
  tallybench_total totals[2];

  tallybench_context* context = NULL;
  tallybench_table* table = NULL;
  const int valued = succeeds(tallybench_context_create_cpu(0, &context)) &&
                     succeeds(tallybench_table_create(context, priced, sizeof(name), quotes, 2, &table)) &&
                     succeeds(tallybench_portfolio_value(table, held, shares, 4, offsets, 2, totals, NULL));
  tallybench_table_destroy(table);
  tallybench_context_destroy(context);
  if (!valued) return EXIT_FAILURE;

  for (int p = 0; p < 2; ++p)
    printf("value %g, change %g, %" PRIu64 " missing\n", totals[p].value, totals[p].change,
           totals[p].missing);
  return totals[0].value == 50 && totals[0].missing == 1 && totals[1].change == -4 ? EXIT_SUCCESS
                                                                                   : EXIT_FAILURE;
}
