#include "client/platform/confinement/confinement.h"

#include <QTest>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

class ConfinementTest : public QObject {
    Q_OBJECT

    using Attempt = bool (*)();

    /// In a process of its own.
    static bool succeeds(Attempt attempt, bool confined) {
        const pid_t child = ::fork();
        if (child == 0)
            std::_Exit(confined && !sotto::platform::confine(qint64{1} << 30) ? 2 : attempt() ? 0 : 1);
        int status = 0;
        ::waitpid(child, &status, 0);
        if (!WIFEXITED(status) || WEXITSTATUS(status) == 2)
            qFatal("The process could not be confined.");
        return WEXITSTATUS(status) == 0;
    }

    static bool maps(std::size_t size) {
        return ::mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
    }

private Q_SLOTS:
    void itCanOnlyCompute() {
        const QList<std::pair<const char*, Attempt>> attempts{
            {"a file", [] { return ::open("/dev/null", O_RDONLY) >= 0; }},
            {"a socket", [] { return ::socket(AF_UNIX, SOCK_STREAM, 0) >= 0; }},
            {"a process", [] { return ::fork() >= 0; }},
            {"a signal", [] { return ::kill(::getpid(), 0) == 0; }},
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
            {"too much memory", [] { return maps(std::size_t{2} << 30); }},
#endif
        };
        for (const auto& [what, attempt] : attempts)
            QVERIFY2(succeeds(attempt, false) && !succeeds(attempt, true), what);
        QVERIFY(succeeds([] { return maps(1 << 20); }, true));
    }
};

QTEST_APPLESS_MAIN(ConfinementTest)
#include "confinement_test.moc"
