#include "client/core/api/wording.h"
#include "client/gui/app/command_line.h"
#include "client/gui/app/language.h"
#include "client/gui/app/main_window.h"
#include "client/gui/theme/icons.h"
#include "client/platform/desktop/launchers.h"
#include "client/platform/process.h"

#include <QApplication>

using namespace sotto;
using namespace sotto::gui;

namespace {

std::variant<Launch, int> readCommandLine(int argc, char** argv) {
    const QCoreApplication withoutDisplay(argc, argv);
    return CommandLine::read(QCoreApplication::arguments(), QStringLiteral(SOTTO_VERSION));
}

int runProgram(int argc, char** argv) {
    auto request = readCommandLine(argc, argv);
    auto* launch = std::get_if<Launch>(&request);
    if (!launch)
        return *std::get_if<int>(&request);
    const auto provider = crypto::Provider::fromEnvironment();
    if (!provider)
        return CommandLine::fail(core::describe(provider.error()), CommandLine::Failed);

    QApplication application(argc, argv);
    if (InstanceChannel::callOwner(launch->profile, launch->link))
        return 0;
    // Wayland finds the icon, and a desktop the launcher, by this name.
    QGuiApplication::setDesktopFileName(u"org.sotto.Sotto"_s);
    QGuiApplication::setWindowIcon(logoIcon());
    const Language language(QLocale::system());
    QApplication::setStyle(u"Fusion"_s);
    theme::addBundledFonts();
    platform::quitOnSignals(application);
    platform::addMenuEntry();

    const SystemClock clock;
    std::optional<MainWindow> window(std::in_place, core::Environment{*provider, clock},
                                     platform::Desktop::ofSession(), std::move(*launch));
    // The window decides, because it may live on in the tray.
    QGuiApplication::setQuitOnLastWindowClosed(false);
    QObject::connect(
        &*window, &MainWindow::quitRequested, &application, [] { QCoreApplication::exit(0); },
        Qt::QueuedConnection);
    // When the user logs off, Windows ends the process right after this signal.
    QObject::connect(&application, &QCoreApplication::aboutToQuit, &application,
                     [&window] { window.reset(); });
    window->show();
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv) {
    platform::prepareProcess();
    return platform::leave(runProgram(argc, argv));
}
