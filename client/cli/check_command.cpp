#include "client/cli/commands.h"

namespace sotto::cli {

void runCheck(Job& job) {
    job.fail({ErrorCode::UnknownRequest, {}});
}

} // namespace sotto::cli
