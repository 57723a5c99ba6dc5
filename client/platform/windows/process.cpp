#include "client/platform/process.h"

#include "common/base/core_dumps.h"

#include <QCoreApplication>

#include <fcntl.h>
#include <io.h>
#include <malloc.h>
#include <objbase.h>
#include <windows.h>

namespace sotto::platform {

void prepareProcess() {
    forbidCoreDumps();
    // The current folder may be where received files are saved, so no library is loaded from it.
    ::SetDllDirectoryW(L"");
    for (std::FILE* stream : {stdin, stdout, stderr})
        ::_setmode(::_fileno(stream), _O_BINARY);
}

int leave(int exitCode) {
    // An orderly exit stops the other threads wherever they are, and then MinGW's libraries clean up under a
    // lock that one of those may hold.
    ::TerminateProcess(::GetCurrentProcess(), exitCode);
    return exitCode;
}

void widenOutputPipe() {}

void prepareForMedia() {
    // Threads without a COM apartment of their own then share one, for as long as the process lives.
    CO_MTA_USAGE_COOKIE use = nullptr;
    ::CoIncrementMTAUsage(&use);
}

void quitOnSignals(QCoreApplication& /*application*/) {
    ::SetConsoleCtrlHandler(
        [](DWORD) -> BOOL {
            QMetaObject::invokeMethod(QCoreApplication::instance(), [] { QCoreApplication::exit(0); });
            return TRUE;
        },
        TRUE);
}

void releaseFreeMemory() {
    ::_heapmin();
}

bool hasDisplay() {
    return true;
}

} // namespace sotto::platform
