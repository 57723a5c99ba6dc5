#include "client/core/transfer/remarks.h"

#include "common/base/encoding.h"

namespace sotto::core {

QByteArray encodeRemarks(const FileRemarks& remarks) {
    const e2ee::FileDetails& details = remarks.details;
    Writer writer;
    writer.text(details.caption)
        .flag(details.formatted)
        .bytes(details.album ? details.album->view() : ByteView());
    return writer.u64(details.milliseconds).bytes(details.waveform).flag(remarks.forwarded).take();
}

FileRemarks decodeRemarks(ByteView record) {
    Reader reader(record);
    return {{reader.text(), reader.flag(), protocol::MessageId::from(reader.bytes()),
             static_cast<qint64>(reader.u64()), reader.bytes().toByteArray()},
            reader.flag()};
}

} // namespace sotto::core
