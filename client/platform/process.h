#pragma once

class QCoreApplication;

namespace sotto::platform {

/// The first thing that a program does. A crash then leaves no copy of the memory, and the standard streams
/// carry exact bytes.
void prepareProcess();
/// The last thing, once files are closed and keys are wiped. It may not return.
int leave(int exitCode);
/// Where it can, makes the pipe on standard output hold a whole picture, which saves its reader many turns.
void widenOutputPipe();
/// Lets any thread use the sound card and the camera.
void prepareForMedia();

/// Makes Ctrl+C and the system's request to stop end the event loop, so that the program closes as it does
/// when its window does.
void quitOnSignals(QCoreApplication& application);

/// Hands the free part of the heap back to the system.
void releaseFreeMemory();

/// Whether there is a desktop on which a window could open.
bool hasDisplay();

} // namespace sotto::platform
