#include "client/core/transfer/file_settings.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView FilesSetting("files");

} // namespace

FileSettings FileSettings::load(Tx tx) {
    const SecretBytes record = tx.settings().get(FilesSetting);
    Reader reader(record.view());
    const FileSettings stored{static_cast<qint64>(reader.u64()), std::chrono::seconds(reader.u64()),
                              static_cast<qint64>(reader.u64()), reader.flag(),
                              reader.remaining() > 0 ? static_cast<qint64>(reader.u64()) : 0};
    return reader.ok() ? stored : FileSettings();
}

void FileSettings::change(Tx tx, const std::function<void(FileSettings&)>& edit) {
    FileSettings settings = load(tx);
    edit(settings);
    Writer writer;
    writer.u64(settings.fetchLimit).u64(settings.retention.count()).u64(settings.indexedRow);
    tx.settings().set(FilesSetting, writer.flag(settings.serverWentBack).u64(settings.postedRow).take());
}

FileSettings readFileSettings(const Context& context) {
    const auto settings = context.profile.read(
        [&](store::Transaction<> tx) -> Result<FileSettings> { return FileSettings::load(tx); });
    return settings ? *settings : FileSettings();
}

Result<> changeFileSettings(const Context& context, const std::function<void(FileSettings&)>& edit) {
    return context.profile.write([&](store::Transaction<> tx) -> Result<> {
        FileSettings::change(tx, edit);
        return {};
    });
}

} // namespace sotto::core
