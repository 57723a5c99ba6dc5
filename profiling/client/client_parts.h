#pragma once

// The groups of figures of `sotto-bench client`. Each has a file of its own, and a row in client_suite.cpp.

#include "profiling/harness/suite.h"

namespace sotto::bench {

/// `full`, shrunk by --percent, and at least `least`.
qint64 scaledCount(const SuiteContext& context, qint64 full, qint64 least = 1);

void measureJoin(const SuiteContext& context);
void measureLines(const SuiteContext& context);
void measureGroupSend(const SuiteContext& context);
void measureGroupChanges(const SuiteContext& context);
void measureRoomMembers(const SuiteContext& context);
void measureRoomHistory(const SuiteContext& context);
void measureFileSpeed(const SuiteContext& context);
void measureClusterFileSpeed(const SuiteContext& context);
void measureFileMemory(const SuiteContext& context);
void measureBacklog(const SuiteContext& context);
void measureSearch(const SuiteContext& context);
void measureArchiveSearch(const SuiteContext& context);
void measureLog(const SuiteContext& context);
void measureRecovery(const SuiteContext& context);
void measureWindow(const SuiteContext& context);
void measureRichScrolling(const SuiteContext& context);
void measureIdleWindow(const SuiteContext& context);

} // namespace sotto::bench
