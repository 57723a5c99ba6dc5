#include "tests/support/small_disk.h"

#include "common/base/literals.h"

#include <QFile>

namespace sotto::test {

void SmallDisk::fill(qint64 spare) const {
    QFile filler(m_folder + "/filler"_L1);
    if (!m_mounted || !filler.open(QIODevice::Append | QIODevice::Unbuffered))
        qFatal("the small disk cannot be filled");
    const QByteArray block(4096, 'x');
    while (filler.write(block) == block.size()) {
    }
    filler.resize(filler.size() - spare);
}

void SmallDisk::makeRoom() const {
    QFile::remove(m_folder + "/filler"_L1);
}

} // namespace sotto::test
