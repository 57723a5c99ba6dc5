#pragma once

class QCoreApplication;

namespace sotto::gui {

/// Makes SIGTERM and SIGINT end the event loop, so that the program closes as it does when its window does.
void quitOnSignals(QCoreApplication& application);

} // namespace sotto::gui
