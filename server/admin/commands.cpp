#include "server/admin/commands.h"

#include "server/admin/daemon.h"
#include "server/admin/wording.h"

#include <QCoreApplication>
#include <QJsonDocument>

namespace sotto::server {
namespace {

Result<> transactOn(const DataFolder& folder, Result<> (Store::*transact)(const std::function<void()>&),
                    const std::function<void(Store&)>& body) {
    const auto opened = folder.openStore();
    if (!opened)
        return opened.error();
    Store& store = **opened;
    const auto result = (store.*transact)([&] { body(store); });
    return result ? result : storageRefusal(result.error(), folder.databasePath());
}

} // namespace

Result<> Invocation::read(const std::function<void(Store&)>& body) const {
    return transactOn(folder, &Store::read, body);
}

Result<> Invocation::write(const std::function<void(Store&)>& body) const {
    return transactOn(folder, &Store::write, body);
}

void printJson(const QJsonObject& object) {
    printLine(QString::fromUtf8(QJsonDocument(object).toJson(QJsonDocument::Compact)));
}

Result<> runServer(Invocation& call) {
    auto config = Config::load(call.folder.configPath());
    if (!config)
        return config.error();
    for (const QString& key : {u"listen"_s, u"host"_s, u"metrics"_s}) {
        if (const auto set = call.options.isSet(key) ? config->set(key, call.options.value(key)) : Result<>();
            !set)
            return misuse(u"--"_s + set.error().detail);
    }
    Daemon daemon(call.crypto, call.folder, *std::move(config));
    const auto endpoint = daemon.start();
    if (!endpoint)
        return endpoint.error();
    printLine(u"listening on "_s + endpoint->toString());
    QCoreApplication::exec();
    return {};
}

} // namespace sotto::server
