#pragma once

#include "server/routing/node.h"
#include "tests/server/cluster/campus.h"

namespace sotto::test {

inline constexpr WallTime Noon = 1'000'000h;
inline constexpr server::MailQuota Ample{1 * server::GiB, 1 * server::GiB};

/// What `body` gives, in a transaction that must commit.
template <typename Body>
auto in(server::Store& store, Body body) {
    std::optional<std::invoke_result_t<Body, server::Store&>> value;
    if (const auto written = store.write([&] { value = body(store); }); !written)
        qFatal("a transaction failed: %s", qPrintable(written.error().detail));
    return *std::move(value);
}

inline server::KeyedDeviceList devicesOf(const Person& person) {
    return server::KeyedDeviceList::from(testCrypto(), person.list);
}

inline server::MailPage page(server::Store& from, const server::MailQuery& query) {
    return in(from, [&](server::Store& store) { return store.mailboxes().read({&query, 1}).front(); });
}

inline QByteArrayList contents(const server::MailPage& page) {
    QByteArrayList envelopes;
    for (const server::Mail& mail : page.mail)
        envelopes.append(mail.envelope);
    return envelopes;
}

} // namespace sotto::test
