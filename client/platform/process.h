#pragma once

class QCoreApplication;

namespace sotto::platform {

/// Makes SIGTERM and SIGINT end the event loop, so that the program closes as it does when its window does.
void quitOnSignals(QCoreApplication& application);

/// Hands the free part of the heap back to the system.
void releaseFreeMemory();

} // namespace sotto::platform
