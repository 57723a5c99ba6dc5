#include "client/core/files/file_settings.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView FilesSetting("files");

} // namespace

FileSettings FileSettings::load(const Context& context) {
    const SecretBytes record = context.profile.settings().get(FilesSetting);
    Reader reader(record.view());
    const FileSettings stored{static_cast<qint64>(reader.u64()), std::chrono::seconds(reader.u64()),
                              static_cast<qint64>(reader.u64()), reader.flag()};
    return reader.ok() ? stored : FileSettings();
}

void FileSettings::change(const Context& context, const std::function<void(FileSettings&)>& edit) {
    FileSettings settings = load(context);
    edit(settings);
    Writer writer;
    writer.u64(settings.fetchLimit).u64(settings.retention.count()).u64(settings.indexedRow);
    context.profile.settings().set(FilesSetting, writer.flag(settings.serverWentBack).take());
}

FileSettings readFileSettings(const Context& context) {
    const auto settings =
        context.profile.read([&]() -> Result<FileSettings> { return FileSettings::load(context); });
    return settings ? *settings : FileSettings();
}

Result<> changeFileSettings(const Context& context, const std::function<void(FileSettings&)>& edit) {
    return context.profile.write([&]() -> Result<> {
        FileSettings::change(context, edit);
        return {};
    });
}

} // namespace sotto::core
