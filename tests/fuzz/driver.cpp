// libFuzzer's entry points. Usage: sotto-fuzz --target=NAME [libFuzzer's options] CORPUS_FOLDER | INPUT_FILE

#include "tests/common/crypto/seeded_random.h"
#include "tests/fuzz/target.h"

#include <QCoreApplication>

#include <sys/mman.h>

namespace sotto::fuzz {
namespace {

/// Never destroyed, because libFuzzer exits while Qt still holds its database.
const Target* chosenTarget = nullptr;

Target targetNamed(const QString& name) {
    const QMap<QString, Target (*)()> targets{
        {u"frames"_s, framesTarget},     {u"envelopes"_s, envelopesTarget}, {u"records"_s, recordsTarget},
        {u"messages"_s, messagesTarget}, {u"links"_s, linksTarget},         {u"sframe"_s, sframeTarget},
        {u"backups"_s, backupsTarget},   {u"rsa-files"_s, rsaFilesTarget},  {u"pictures"_s, picturesTarget},
        {u"video"_s, videoTarget}};
    if (!targets.contains(name))
        qFatal("The first argument must be --target= and one of %s.", qPrintable(targets.keys().join(u", ")));
    return targets[name]();
}

void writeSeeds(const QDir& corpus) {
    int number = 0;
    for (const QByteArray& seed : chosenTarget->seeds) {
        QFile file(corpus.filePath(u"seed-%1"_s.arg(++number)));
        expect(file.open(QIODevice::WriteOnly) && file.write(seed) == seed.size(), "the corpus is writable");
    }
}

} // namespace

const crypto::Provider& provider() {
    static const crypto::Provider seeded =
        crypto::Provider::fromEnvironment()->withRandom(crypto::seededRandom(1));
    return seeded;
}

QString samplePath(const QString& name) {
    return QStringLiteral(SOTTO_SOURCE_DIR "/tests/formats/0.1/") + name;
}

QByteArray sample(const QString& name) {
    QFile file(samplePath(name));
    expect(file.open(QIODevice::ReadOnly), "the sample exists");
    return file.readAll();
}

std::unique_ptr<QFile> fileWith(ByteView content) {
    auto file = std::make_unique<QFile>();
    expect(file->open(::memfd_create("input", 0), QIODevice::ReadWrite, QFileDevice::AutoCloseHandle) &&
               file->write(content.toByteArray()) == content.size() && file->seek(0),
           "there is memory for a file");
    return file;
}

} // namespace sotto::fuzz

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    using namespace sotto::fuzz;
    // Qt's SQL drivers need one.
    static const auto* const application = new QCoreApplication(*argc, *argv);
    const QStringList arguments = application->arguments();
    chosenTarget = new Target(targetNamed(arguments.value(1).section(u'=', 1)));
    if (const QDir corpus(arguments.last()); corpus.exists())
        writeSeeds(corpus);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    sotto::fuzz::chosenTarget->run({data, static_cast<qsizetype>(size)});
    return 0;
}
