#include "tests/server/support/office.h"

#include "profiling/harness/suite.h"

#include <QTcpSocket>

namespace sotto::test {

using bench::ensure;
namespace op = protocol::op;

const crypto::Provider& testCrypto() {
    static const crypto::Provider provider = *crypto::Provider::create(crypto::Library::OpenSsl);
    return provider;
}

bench::KeyForge& testForge() {
    static bench::KeyForge forge(testCrypto());
    return forge;
}

Person newPerson(const QString& name) {
    return {testCrypto(), testForge(), name};
}

Office::Office(const QByteArray& config, const QStringList& options) {
    if (!config.isEmpty())
        writeConfig(config);
    ensure(server.start(options), "the server did not start");
}

protocol::InviteLink Office::invite(const QStringList& options) const {
    const auto link = protocol::InviteLink::parse(server.invite(options));
    ensure(static_cast<bool>(link), "invite printed no link");
    return *link;
}

Person Office::member(const QString& name) const {
    Person person = newPerson(name);
    if (const QString error = person.join(invite()); !error.isEmpty())
        throw bench::Failure(u"joining failed: "_s + error);
    return person;
}

RawClient Office::greeted(const bench::ClientCredential& credential) const {
    RawClient client(server.port(), credential);
    client.hello();
    return client;
}

RawClient Office::loggedIn(const Person& person) const {
    RawClient client(server.port(), person.credential());
    client.logIn();
    return client;
}

RawClient Office::listening(const Person& person) const {
    RawClient client = loggedIn(person);
    client.require(op::Listen);
    return client;
}

QString Office::loginError(const bench::ClientCredential& credential) const {
    return errorOf(greeted(credential).ask(op::Login));
}

QByteArrayList Office::mailOf(const Person& person) const {
    const RawClient client = listening(person);
    QByteArrayList contents;
    for (const RawClient::Delivery& delivery : client.deliveries)
        contents.append(delivery.content());
    return contents;
}

QByteArrayList Office::drain(const Person& person) const {
    RawClient client = loggedIn(person);
    const QString listen = client.request(op::Listen);
    QByteArrayList contents;
    for (;;) {
        client.waitUntil([&] { return !client.deliveries.empty() || client.hasReply(listen); });
        if (client.deliveries.empty())
            break;
        const RawClient::Delivery delivery = client.nextDelivery();
        contents.append(delivery.content());
        client.acknowledge(delivery.handle);
    }
    client.require(op::Sync);
    return contents;
}

QJsonObject Office::status() const {
    return server.admin({u"status"_s, u"--json"_s}).objects().value(0);
}

void Office::writeConfig(const QByteArray& text) const {
    QDir().mkdir(server.dataPath(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    QFile file(dataFile(u"server.conf"_s));
    ensure(file.open(QIODevice::WriteOnly) && file.write(text) == text.size(),
           "cannot write the config file");
}

SendStatus post(RawClient& from, const Person& to, ByteView content, bool resume) {
    from.send(to.address(), content, {.listNumber = to.list.number, .resume = resume});
    return from.nextStatus();
}

QByteArray httpGet(const QString& address, const QByteArray& path) {
    QTcpSocket socket;
    socket.connectToHost(QHostAddress::LocalHost, address.section(u':', -1).toUShort());
    socket.write("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n");
    ensure(socket.waitForConnected(PatienceMs) && socket.waitForDisconnected(PatienceMs), "no HTTP response");
    return socket.readAll();
}

} // namespace sotto::test
