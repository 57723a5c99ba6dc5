#include "profiling/rsa/runner.h"

#include "common/crypto/rsa_key_file.h"
#include "profiling/harness/suite.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QFileInfo>
#include <QProcess>
#include <QRegularExpression>

#include <sys/resource.h>

namespace sotto::bench {
namespace {

constexpr int LongestRunMs = 20 * 60 * 1000;

QString rsaProgram() {
    return QCoreApplication::applicationDirPath() + "/sotto-rsa"_L1;
}

void store(const QString& path, ByteView bytes) {
    QFile file(path);
    ensure(file.open(QIODevice::WriteOnly) && file.write(bytes.data(), bytes.size()) == bytes.size() &&
               file.flush(),
           "A temporary file cannot be written. Check the free space.");
}

QByteArray load(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

double secondsOfChildren() {
    rusage usage{};
    ::getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
}

void awaitSuccess(QProcess& process) {
    process.waitForFinished(LongestRunMs);
    if (process.error() == QProcess::FailedToStart)
        throw Failure(u"%1 does not start. Build or install it."_s.arg(process.program()));
    if (process.state() != QProcess::NotRunning || process.exitStatus() != QProcess::NormalExit ||
        process.exitCode() != 0)
        throw Failure(u"%1 failed or did not finish. It said: %2"_s.arg(
            process.program(), QString::fromUtf8(process.readAllStandardError()).simplified()));
}

} // namespace

RsaWorkbench::RsaWorkbench(const crypto::Provider& provider, int bits) : m_provider(provider), m_bits(bits) {
    ensure(m_folder.isValid(), "A temporary folder cannot be made. Check TMPDIR.");
    const crypto::RsaKeyFile key(*provider.generateRsa(bits));
    store(path("private"), key.privatePem({}).view());
    store(path("public"), key.publicPem());
    store(path("plaintext"), {});
    encryptTo("nothing");
}

void RsaWorkbench::prepare(qsizetype size) {
    m_plaintext.resize(size);
    m_provider.random(mutableBytes(m_plaintext));
    store(path("plaintext"), m_plaintext);
    encryptTo("ciphertext");
}

qint64 RsaWorkbench::blocks() const {
    return QFileInfo(path("ciphertext")).size() / (m_bits / 8);
}

RunTime RsaWorkbench::time(Direction direction, int threads) const {
    const RunTime taken = timeProgram(arguments(direction, threads));
    checkResult(direction);
    return taken;
}

RunTime RsaWorkbench::timeProgram(const QStringList& words) const {
    QFile::remove(path("result"));
    const double before = secondsOfChildren();
    QElapsedTimer timer;
    timer.start();
    QProcess process;
    process.start(rsaProgram(), words);
    awaitSuccess(process);
    const double seconds = static_cast<double>(timer.nsecsElapsed()) / 1e9;
    return {seconds, (secondsOfChildren() - before) / seconds};
}

double RsaWorkbench::fixedSeconds(int threads) const {
    return timeProgram({u"decrypt"_s, u"-k"_s, path("private"), u"-i"_s, path("nothing"), u"-o"_s,
                        path("result"), u"--threads"_s, QString::number(threads)})
        .seconds;
}

double RsaWorkbench::peakMemory(Direction direction, int threads) const {
    // The figure that wait() gives would count the memory of this program, which the child had before exec.
    static const QRegularExpression peakLine(u"Name:\\s+sotto-rsa\n.*VmHWM:\\s+(\\d+)"_s,
                                             QRegularExpression::DotMatchesEverythingOption);
    QProcess process;
    process.start(rsaProgram(), arguments(direction, threads));
    const QString status = u"/proc/%1/status"_s.arg(process.processId());
    double peak = 0;
    const QDeadlineTimer deadline(LongestRunMs);
    while (process.state() != QProcess::NotRunning && !deadline.hasExpired()) {
        peak = std::max(peak, peakLine.match(QString::fromLatin1(load(status))).captured(1).toDouble());
        process.waitForFinished(1);
    }
    awaitSuccess(process);
    checkResult(direction);
    return peak;
}

QString RsaWorkbench::path(const char* name) const {
    return m_folder.filePath(QString::fromLatin1(name));
}

QStringList RsaWorkbench::arguments(Direction direction, int threads) const {
    const QStringList common{u"-o"_s, path("result"), u"--threads"_s, QString::number(threads)};
    if (direction == Direction::Encrypt)
        return QStringList{u"encrypt"_s, u"-k"_s, path("public"), u"-i"_s, path("plaintext")} + common;
    return QStringList{u"decrypt"_s, u"-k"_s, path("private"), u"-i"_s, path("ciphertext")} + common;
}

void RsaWorkbench::encryptTo(const char* name) const {
    time(Direction::Encrypt, 1);
    QFile::remove(path(name));
    ensure(QFile::rename(path("result"), path(name)), "A temporary file cannot be renamed. Check TMPDIR.");
}

void RsaWorkbench::checkResult(Direction direction) const {
    const QByteArray result = load(path("result"));
    ensure(direction == Direction::Encrypt ? result.size() > m_plaintext.size() : result == m_plaintext,
           "sotto-rsa wrote a wrong result. Run its tests.");
}

double opensslSpeed(int bits, int processes) {
    QProcess process;
    process.start(u"openssl"_s, {u"speed"_s, u"-mr"_s, u"-elapsed"_s, u"-seconds"_s, u"1"_s, u"-multi"_s,
                                 QString::number(processes), u"rsa%1"_s.arg(bits)});
    awaitSuccess(process);
    // The sum over all processes is "+F2:index:bits:signatures a second:...".
    static const QRegularExpression sum(u"^\\+F2:\\d+:\\d+:([0-9.]+):"_s,
                                        QRegularExpression::MultilineOption);
    const double rate =
        sum.match(QString::fromLatin1(process.readAllStandardOutput())).captured(1).toDouble();
    ensure(rate > 0, "openssl speed printed no RSA figure. Check that it is OpenSSL 3.");
    return rate;
}

} // namespace sotto::bench
