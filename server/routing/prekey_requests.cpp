#include "server/routing/prekey_requests.h"

#include "common/protocol/signed_prekey.h"
#include "server/routing/join_rules.h"

namespace sotto::server {
namespace {

using protocol::PrekeyStock;

struct FetchedPrekeys {
    protocol::PrekeyBundle bundle;
    PrekeyStock left;
};

Result<PrekeyStock> storePrekeys(Store& store, const crypto::Provider& crypto, const Member& owner,
                                 const protocol::PublishPrekeysRequest& prekeys) {
    const auto list = storedDeviceList(store, owner.address.account);
    const protocol::DeviceRecord* device = list ? list->find(owner.address.device) : nullptr;
    if (device == nullptr)
        return ErrorCode::Removed;
    const auto prekey =
        protocol::SignedPrekey::verify(crypto, prekeys.signedPrekey, owner.address.account, *device);
    if (!prekey)
        return prekey.error();
    if (!store.prekeys().stock(owner.mailbox, prekey->suite) &&
        std::ssize(store.prekeys().stocks(owner.mailbox)) >= MaxStocksPerDevice)
        return ErrorCode::TooLarge;
    store.prekeys().publish(owner.mailbox, prekey->suite, crypto.sha256({prekeys.signedPrekey}), prekeys);
    return store.prekeys().stock(owner.mailbox, prekey->suite).value_or(PrekeyStock{});
}

Result<FetchedPrekeys> takePrekeys(Store& store, MailboxId owner, protocol::SuiteId suite, bool withOneTime) {
    const auto signedPrekey = store.prekeys().signedPrekey(owner, suite);
    if (!signedPrekey)
        return ErrorCode::MissingPrekey;
    const QByteArray oneTime = withOneTime ? store.prekeys().takeOneTime(owner, suite) : QByteArray();
    return FetchedPrekeys{{*signedPrekey, oneTime},
                          store.prekeys().stock(owner, suite).value_or(PrekeyStock{})};
}

} // namespace

void PrekeyRequests::publish(const Request& request, const QJsonObject& fields) {
    auto prekeys = protocol::PublishPrekeysRequest::fromJson(fields);
    if (!prekeys) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    const Member& owner = request.session->member();
    request.defer(
        m_node.jobs, Effect::Adds,
        [&crypto = m_node.crypto, owner, prekeys = *std::move(prekeys)](Store& store) {
            return storePrekeys(store, crypto, owner, prekeys);
        },
        [this, address = owner.address](const Result<PrekeyStock>& stock) -> Result<QJsonObject> {
            if (!stock)
                return stock.error();
            m_node.registry.setStock(address, *stock);
            return stock->toJson();
        });
}

void PrekeyRequests::fetch(const Request& request, const QJsonObject& fields) {
    const auto asked = protocol::FetchPrekeysRequest::fromJson(fields);
    if (!asked) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    const Client* client = m_node.registry.findByAccount(asked->owner.account);
    const Device* device = client != nullptr ? client->device(asked->owner.device) : nullptr;
    if (device == nullptr && request.mayLackNews(m_node)) {
        request.retryWithNews(m_node.jobs, [this, fields](const Request& again) { fetch(again, fields); });
        return;
    }
    if (client == nullptr) {
        request.fail(m_node.wasRemoved(asked->owner.account) ? ErrorCode::Removed : ErrorCode::UnknownUser);
        return;
    }
    if (device == nullptr) {
        request.fail(ErrorCode::UnknownDevice);
        return;
    }

    const MailboxId mailbox = device->mailbox;
    const bool withOneTime = drawRation(request.session->member().number, mailbox);
    request.defer(
        m_node.jobs, withOneTime ? Effect::Frees : Effect::Reads,
        [mailbox, suite = asked->suite, withOneTime](Store& store) {
            return takePrekeys(store, mailbox, suite, withOneTime);
        },
        [this, mailbox, withOneTime,
         owner = asked->owner](const Result<FetchedPrekeys>& got) -> Result<QJsonObject> {
            if (!got)
                return got.error();
            if (withOneTime)
                noteStock(owner, mailbox, got->left);
            return got->bundle.toJson();
        });
}

void PrekeyRequests::tick(SteadyTime now) {
    if (now >= m_periodEnd) {
        m_periodEnd = now + PrekeyRatePeriod;
        m_rations.clear();
    }
}

bool PrekeyRequests::drawRation(AccountNumber asker, MailboxId owner) {
    Ration& ration = m_rations[asker];
    if (ration.total >= MaxPrekeysFromAllDevices || ration.byOwner.value(owner) >= MaxPrekeysFromOneDevice)
        return false;
    ++ration.total;
    ++ration.byOwner[owner];
    return true;
}

void PrekeyRequests::noteStock(const protocol::DeviceAddress& owner, MailboxId mailbox,
                               const PrekeyStock& stock) {
    m_node.registry.setStock(owner, stock);
    if (stock.oneTime >= LowPrekeyStock)
        return;
    const QByteArray event = protocol::eventFrame(protocol::event::PrekeysLow, stock.toJson());
    if (const Session* listener = m_delivery.listener(mailbox))
        listener->send(event);
    else if (m_node.peers != nullptr)
        m_node.peers->pass(mailbox, event);
}

} // namespace sotto::server
