#include "profiling/client/sample_file.h"

#include "profiling/harness/suite.h"

#include <QFile>
#include <QRandomGenerator>

#include <unistd.h>

namespace sotto::bench {

void writeSampleFile(const QString& path, qint64 mebibytes) {
    constexpr const char* NoRoom = "Cannot write the sample file. Point TMPDIR at a disk with more room.";
    QFile file(path);
    ensure(file.open(QIODevice::WriteOnly | QIODevice::Unbuffered), NoRoom);
    std::vector<qint64> block(Mebibyte / sizeof(qint64));
    std::ranges::generate(block,
                          [] { return static_cast<qint64>(QRandomGenerator::global()->generate64()); });
    for (block[0] = 0; block[0] < mebibytes; ++block[0])
        ensure(file.write(reinterpret_cast<const char*>(block.data()), Mebibyte) == Mebibyte, NoRoom);
    ensure(::fsync(file.handle()) == 0, NoRoom);
}

void ensureSameContent(const QString& one, const QString& other) {
    QFile first(one);
    QFile second(other);
    bool same =
        first.open(QIODevice::ReadOnly) && second.open(QIODevice::ReadOnly) && first.size() == second.size();
    while (same && !first.atEnd())
        same = first.read(Mebibyte) == second.read(Mebibyte);
    ensure(same, "A file did not arrive as it was sent. Run the tests to find out why.");
}

} // namespace sotto::bench
