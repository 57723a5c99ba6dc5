#include "client/cli/commands.h"
#include "client/core/api/files.h"
#include "client/core/api/integrity.h"

namespace sotto::cli {

void runCheck(Job& job) {
    if (!job.openProfile())
        return;
    const auto report = job.client().integrity().check();
    if (!job.check(report))
        return;
    const auto copies = job.client().files().checkCopies();
    if (!job.check(copies))
        return;
    const qint64 damaged = report->damaged + copies->size();
    job.print({{u"rows"_s, report->rows}, {u"damaged"_s, damaged}},
              u"%1 rows, %2 damaged."_s.arg(report->rows).arg(damaged));
    if (damaged == 0)
        job.finish(ExitCode::Done);
    else
        job.finish(ExitCode::Failed,
                   u"Damaged rows in the profile: %1. The rest is whole. Make a backup, and check this "
                   "computer's disk."_s.arg(damaged));
}

} // namespace sotto::cli
