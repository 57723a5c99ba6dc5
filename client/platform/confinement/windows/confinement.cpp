#include "client/platform/confinement/confinement.h"

#include <windows.h>

namespace sotto::platform {
namespace {

/// A process cannot leave its job. This one's handle is closed, so that its limits cannot be changed either.
bool enterJob(qint64 memory, DWORD barredOnDesktop) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_ACTIVE_PROCESS |
                                              JOB_OBJECT_LIMIT_PROCESS_MEMORY |
                                              JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    limits.BasicLimitInformation.ActiveProcessLimit = 1;
    limits.ProcessMemoryLimit = static_cast<SIZE_T>(memory);
    JOBOBJECT_BASIC_UI_RESTRICTIONS desktop{barredOnDesktop};

    HANDLE job = ::CreateJobObjectW(nullptr, nullptr);
    return job != nullptr &&
           ::SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof(limits)) &&
           ::SetInformationJobObject(job, JobObjectBasicUIRestrictions, &desktop, sizeof(desktop)) &&
           ::AssignProcessToJobObject(job, ::GetCurrentProcess()) && ::CloseHandle(job);
}

/// At the lowest integrity level it can write to nothing that it has not opened before, and cannot rise
/// again.
bool becomeUntrusted() {
    SID level{SID_REVISION, 1, {SECURITY_MANDATORY_LABEL_AUTHORITY}, {SECURITY_MANDATORY_UNTRUSTED_RID}};
    TOKEN_MANDATORY_LABEL label{{&level, SE_GROUP_INTEGRITY}};
    HANDLE token = nullptr;
    return ::OpenProcessToken(::GetCurrentProcess(), TOKEN_ADJUST_DEFAULT, &token) &&
           ::SetTokenInformation(token, TokenIntegrityLevel, &label, sizeof(label) + sizeof(level)) &&
           ::CloseHandle(token);
}

} // namespace

bool confine(qint64 memory) {
    // A job within another, as under the Task Scheduler, may have no limits on the desktop.
    return (enterJob(memory, JOB_OBJECT_UILIMIT_ALL) || enterJob(memory, JOB_OBJECT_UILIMIT_NONE)) &&
           becomeUntrusted();
}

} // namespace sotto::platform
