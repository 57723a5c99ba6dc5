#include "server/routing/directory.h"

#include "common/protocol/json.h"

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
    if (m_node.isGuest(request.session->member().address.account)) {
        request.reply({{u"users"_s, QJsonArray()}, {u"revision"_s, u"0"_s}});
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
    const auto device = protocol::parseDecimal(fields["device"_L1]);
    if (fields.contains("device"_L1) && !device) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    const Client& client = **found;
    using Found = Result<std::pair<LoggedAccount, QByteArray>>;
    request.defer(
        m_node.jobs, Effect::Reads,
        [&crypto = m_node.crypto, account = client.account, number = client.number,
         device](Store& store) -> Found {
            const auto logged = store.log(crypto).find(account);
            if (!logged)
                return ErrorCode::UnknownUser;
            if (!device)
                return std::pair(*logged, QByteArray());
            // The account may have been replaced, and have come back.
            const QByteArray former = store.accounts().formerList(number, *device);
            return std::pair(*logged,
                             former.isEmpty() ? store.accounts().removedList({account, *device}) : former);
        },
        [this, online = client.showsOnline() && !m_node.isGuest(request.session->member().address.account)](
            const Found& lists) -> Result<protocol::ClientInfo> {
            if (!lists)
                return lists.error();
            protocol::ClientInfo info = m_node.infoOf(lists->first);
            info.online = online;
            info.formerList = lists->second;
            return info;
        });
}

void Directory::removedList(const Request& request, const QJsonObject& fields) const {
    const auto account = protocol::AccountId::fromHex(fields["account"_L1].toString());
    const auto device = protocol::parseDecimal(fields["device"_L1]);
    if (!account || !device) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    request.defer(
        m_node.jobs, Effect::Reads,
        [sender = protocol::DeviceAddress{*account, *device}](Store& store) -> Result<QByteArray> {
            return store.accounts().removedList(sender);
        },
        [](const Result<QByteArray>& list) -> Result<QJsonObject> {
            if (!list)
                return list.error();
            return QJsonObject{{u"device_list"_s, protocol::toBase64(*list)}};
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
