/* The verdicts of `conform`. */
#ifndef RUNNER_CONFORM_JUDGE_H
#define RUNNER_CONFORM_JUDGE_H

#include "runner/run/run.h"

judge_function judge_reader, judge_writer;

#endif
