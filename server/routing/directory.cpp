#include "server/routing/directory.h"

namespace sotto::server {

void Directory::users(const Request& request, const QJsonObject& fields) const {
    const qint64 offset = fields.contains("offset"_L1) ? fields["offset"_L1].toInteger(-1) : 0;
    const QJsonValue query = fields["query"_L1];
    if (offset < 0 || !(query.isString() || query.isUndefined())) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    if (request.mayLackNews(m_node)) {
        request.retryWithNews(m_node.jobs, [this, fields](const Request& again) { users(again, fields); });
        return;
    }
    request.replyWithJson(m_node.registry.getRegisteredClientsInJson(
        offset, query.toString().toUtf8().toLower().toStdString()));
}

void Directory::info(const Request& request, const QJsonObject& fields) const {
    const auto found = lookUp(fields);
    // A recipient drops the messages of a sender that the server does not know.
    if (found.is(ErrorCode::UnknownUser) && request.mayLackNews(m_node)) {
        request.retryWithNews(m_node.jobs, [this, fields](const Request& again) { info(again, fields); });
        return;
    }
    if (!found) {
        request.fail(found.error().code);
        return;
    }
    const Client& client = **found;
    request.defer(
        m_node.jobs, Effect::Reads,
        [account = client.account](Store& store) -> Result<QByteArray> {
            const auto list = store.accounts().deviceList(account);
            return list ? Result<QByteArray>(*list) : ErrorCode::UnknownUser;
        },
        [name = client.name, online = client.online](const Result<QByteArray>& list) -> Result<QJsonObject> {
            if (!list)
                return list.error();
            return protocol::ClientInfo{name.toString(), online, *list}.toJson();
        });
}

Result<const Client*> Directory::lookUp(const QJsonObject& fields) const {
    const Client* client = nullptr;
    if (const auto account = protocol::AccountId::fromHex(fields["account"_L1].toString())) {
        client = m_node.registry.findByAccount(*account);
        if (client == nullptr && m_node.wasRemoved(*account))
            return ErrorCode::Removed;
    } else if (!fields["name"_L1].isString()) {
        return ErrorCode::Malformed;
    } else if (const auto name = UserName::from(fields["name"_L1].toString())) {
        client = m_node.registry.findByName(*name);
    }
    return client != nullptr ? Result<const Client*>(client) : ErrorCode::UnknownUser;
}

} // namespace sotto::server
