#include "client/core/api/wording.h"
#include "client/gui/app/command_line.h"
#include "client/gui/app/language.h"
#include "client/gui/app/main_window.h"
#include "client/gui/theme/icons.h"
#include "client/platform/process.h"
#include "common/base/core_dumps.h"

#include <QApplication>

using namespace sotto;
using namespace sotto::gui;

namespace {

std::variant<Launch, int> readCommandLine(int argc, char** argv) {
    const QCoreApplication withoutDisplay(argc, argv);
    return CommandLine::read(QCoreApplication::arguments(), QStringLiteral(SOTTO_VERSION));
}

} // namespace

int main(int argc, char** argv) {
    forbidCoreDumps();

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
    platform::quitOnSignals(application);

    const SystemClock clock;
    MainWindow window({*provider, clock}, platform::Desktop::ofSession(), std::move(*launch));
    // The window decides, because it may live on in the tray.
    QGuiApplication::setQuitOnLastWindowClosed(false);
    QObject::connect(&window, &MainWindow::quitRequested, &application, [] { QCoreApplication::exit(0); });
    window.show();
    return QApplication::exec();
}
