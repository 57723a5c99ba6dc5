#pragma once

#include "profiling/relay/person.h"
#include "tests/support/server_process.h"

namespace sotto::test {

using bench::Person;
using bench::RawClient;
using protocol::SendStatus;

const crypto::Provider& testCrypto();
/// One for the whole test program, because making one takes an RSA key.
bench::KeyForge& testForge();
/// Someone who has keys and has not joined.
Person newPerson(const QString& name);

/// A running server and the means to people it. Whatever should work and does not throws bench::Failure.
class Office {
public:
    /// `config` is the text of server.conf.
    explicit Office(const QByteArray& config = {}, const QStringList& options = {});

    protocol::InviteLink invite(const QStringList& options = {}) const;
    Person member(const QString& name) const;

    /// Has said hello.
    RawClient greeted(const bench::ClientCredential& credential = {}) const;
    RawClient loggedIn(const Person& person) const;
    /// Its mailbox must fit one window.
    RawClient listening(const Person& person) const;
    /// The error that `login` gets, or an empty string.
    QString loginError(const bench::ClientCredential& credential) const;

    /// What waits for `person`. It stays unacknowledged, so it must fit one window.
    QByteArrayList mailOf(const Person& person) const;
    /// Reads and acknowledges all that waits for `person`.
    QByteArrayList drain(const Person& person) const;

    QJsonObject status() const;
    void writeConfig(const QByteArray& text) const;
    QString dataFile(const QString& name) const { return server.dataPath() + u'/' + name; }
    /// A path beside the data folder.
    QString scratchFile(const QString& name) const { return server.dataPath() + u'-' + name; }

    ServerProcess server;
};

inline QString errorOf(const QJsonObject& reply) {
    return reply["error"_L1].toString();
}

/// Sends one envelope and waits for its answer.
SendStatus post(RawClient& from, const Person& to, ByteView content, bool resume = false);

/// The whole response to a GET on loopback.
QByteArray httpGet(const QString& address, const QByteArray& path);

} // namespace sotto::test
