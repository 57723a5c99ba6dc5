#pragma once

// A target gives valid inputs to start from, and puts any input through its parsers. Beside crashing, it
// fails when a rule given to expect() does not hold.

#include "common/base/literals.h"
#include "common/crypto/provider.h"

#include <QFile>

namespace sotto::fuzz {

struct Target {
    QByteArrayList seeds;
    std::function<void(ByteView)> run;
};

/// Its random bytes are the same in each run, so a saved input meets the same keys again.
const crypto::Provider& provider();

inline void expect(bool holds, const char* rule) {
    if (!holds)
        qFatal("Broken rule: %s", rule);
}

/// The path and the content of one of the first release's files in tests/formats.
QString samplePath(const QString& name);
QByteArray sample(const QString& name);

/// An open file in memory that holds `content`, positioned at its start.
std::unique_ptr<QFile> fileWith(ByteView content);

Target framesTarget();
Target envelopesTarget();
Target recordsTarget();
Target messagesTarget();
Target linksTarget();
Target sframeTarget();
Target backupsTarget();
Target rsaFilesTarget();
Target picturesTarget();
Target videoTarget();

} // namespace sotto::fuzz
