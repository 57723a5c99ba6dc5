// People on different nodes, and what an admin does with a cluster.

#include "profiling/voice/bare_seat.h"
#include "server/setup/cluster_address.h"
#include "tests/server/cluster/campus.h"
#include "tests/server/support/blob.h"
#include "tests/support/cli.h"

#include <set>

namespace sotto::test {

class NodesTest : public QObject {
    Q_OBJECT

    Services m_services;
    Campus m_campus{m_services};
    Branch& m_east = m_campus.east;
    Branch& m_west = m_campus.west;

    /// Sends both joins before it waits for either. Gives the errors, sorted.
    QStringList joinAtOnce(const Person& first, const protocol::InviteLink& firstInvite, const Person& second,
                           const protocol::InviteLink& secondInvite) const {
        RawClient east = m_east.greeted();
        RawClient west = m_west.greeted();
        const QString eastId = east.request(op::Join, first.joinRequest(firstInvite).toJson());
        const QString westId = west.request(op::Join, second.joinRequest(secondInvite).toJson());
        east.tls.flush();
        west.tls.flush();
        QStringList errors{errorOf(east.awaitReply(eastId)), errorOf(west.awaitReply(westId))};
        errors.sort();
        return errors;
    }

    static Outcome runNode(const QTemporaryDir& folder, const QStringList& options) {
        return Program(u"sotto-server"_s,
                       QStringList{u"run"_s, u"--data"_s, folder.path(), u"--listen"_s, u"127.0.0.1:0"_s} +
                           options)
            .finish();
    }

    static bool holdsASecret(const QByteArray& text) {
        return text.contains("s3cret") || text.contains("w0rd");
    }

private Q_SLOTS:
    void nodesThatStartTogetherAgreeOnOneCa() {
        const QStringList urls = m_services.urls(m_services.postgres.createDatabase());
        const QTemporaryDir folder;
        std::deque<Program> nodes;
        for (const QString& name : {u"a"_s, u"b"_s, u"c"_s, u"d"_s}) {
            nodes.emplace_back(u"sotto-server"_s, QStringList{u"run"_s, u"--data"_s, folder.filePath(name),
                                                              u"--listen"_s, u"127.0.0.1:0"_s} +
                                                      urls);
        }
        for (Program& node : nodes)
            QVERIFY2(node.waitForOutput("listening on"), node.soFar().err.constData());
        const Outcome invite =
            Program(u"sotto-server"_s, {u"invite"_s, u"--data"_s, folder.filePath(u"d"_s)}).finish();
        auto link = *protocol::InviteLink::parse(QString::fromUtf8(invite.out).trimmed());
        // The proof in a join covers the CA's hash.
        Person ana = newPerson(u"ana"_s);
        for (Program& node : nodes) {
            link.server.port = node.soFar().out.split(':').back().trimmed().toUShort();
            QCOMPARE(ana.join(link), QString());
        }
    }

    void anInviteOrANameGoesToOnePerson() {
        const protocol::InviteLink open = m_west.invite({u"--uses"_s, u"100"_s});
        for (int round = 0; round < 8; ++round) {
            const QString name = u"rival%1"_s.arg(round);
            const protocol::InviteLink once = m_east.invite();
            QCOMPARE(joinAtOnce(newPerson(name + u'a'), once, newPerson(name + u'b'), once),
                     (QStringList{{}, u"invite_used"_s}));
            QCOMPARE(joinAtOnce(newPerson(name), open, newPerson(name), open),
                     (QStringList{{}, u"name_taken"_s}));
        }
        QCOMPARE(
            m_west.metric("sotto_storage_failures_total") + m_east.metric("sotto_storage_failures_total"), 0);
    }

    void theUserListAndPresenceSpanNodes() {
        const Person ana = m_east.member(u"ana"_s);
        RawClient watcher = m_west.loggedIn(m_east.member(u"watcher"_s));
        const auto listed = [&] {
            return watcher.require(op::Users, {{u"query"_s, ana.name}}).value("users"_L1).toArray();
        };
        QCOMPARE(listed(), (QJsonArray{QJsonObject{{u"name"_s, ana.name}, {u"online"_s, false}}}));
        watcher.require(op::Watch, {{u"names"_s, QJsonArray{ana.name}}});
        std::optional<RawClient> phone = m_east.listening(ana);
        QVERIFY(nextPresence(watcher, ana));
        QCOMPARE(listed().first()["online"_L1], true);
        QVERIFY(m_west.server.admin({u"users"_s}).out.simplified().contains("ana online"));
        QCOMPARE(Branch(m_campus.urls).metric("sotto_users_online"), 1);
        phone.reset();
        QVERIFY(!nextPresence(watcher, ana));
    }

    void eachPrekeyIsHandedOutOnce() {
        const Person owner = m_east.member(u"owner"_s);
        protocol::PublishPrekeysRequest prekeys{owner.signPrekey()};
        for (int number = 0; number < 40; ++number)
            prekeys.oneTime.push_back(QByteArray::number(number));
        m_east.loggedIn(owner).require(op::PublishPrekeys, prekeys.toJson());
        const Branch third(m_campus.urls);
        RawClient phone = third.listening(owner);

        std::array askers{m_east.loggedIn(m_east.member(u"asker1"_s)),
                          m_west.loggedIn(m_east.member(u"asker2"_s))};
        std::vector<std::pair<RawClient*, QString>> requests;
        for (int round = 0; round < 22; ++round) {
            for (RawClient& asker : askers) {
                requests.emplace_back(
                    &asker,
                    asker.request(op::FetchPrekeys, protocol::FetchPrekeysRequest{owner.address()}.toJson()));
                asker.tls.flush();
            }
        }
        std::multiset<QByteArray> got;
        for (const auto& [asker, id] : requests)
            got.insert(protocol::PrekeyBundle::fromJson(asker->awaitReply(id)).oneTime);
        QCOMPARE(got.erase(QByteArray()), 4U);
        QCOMPARE(got, std::multiset(prekeys.oneTime.begin(), prekeys.oneTime.end()));
        QCOMPARE(phone.nextEvent().value("event"_L1), protocol::event::PrekeysLow);
        QCOMPARE(RawClient(third.server.port(), owner.credential()).logIn().prekeys.at(0).oneTime, 0);
    }

    void aMessageWakesOnlyTheNodeOfItsRecipient() {
        Campus campus(m_services);
        const Branch third(campus.urls);
        const Person ben = campus.east.member(u"ben"_s);
        RawClient sender = campus.east.loggedIn(campus.east.member(u"ana"_s));
        RawClient bystander = third.listening(campus.east.member(u"cy"_s));
        const qint64 heardAtFirst = third.metric("sotto_nats_received_total");
        RawClient recipient = campus.west.listening(ben);
        SOON(third.metric("sotto_nats_received_total") > heardAtFirst &&
             third.metric("sotto_users_online") == 2);

        const qint64 heard = third.metric("sotto_nats_received_total");
        for (int number = 0; number < 50; ++number) {
            QCOMPARE(post(sender, ben, QByteArray::number(number)), SendStatus::Stored);
            QCOMPARE(recipient.nextDelivery().content(), QByteArray::number(number));
        }
        sender.send(ben.address(), "typing", {.listNumber = 1, .transient = true});
        sender.ping();
        const RawClient::Delivery typing = recipient.nextDelivery();
        QVERIFY(typing.handle == 0 && typing.content() == "typing");
        QCOMPARE(campus.west.metric("sotto_wake_ups_total"), 50);
        QCOMPARE(third.metric("sotto_nats_received_total"), heard);
    }

    void aDeviceThatMovesGetsAllThatIsUnacknowledged() {
        const Person mover = m_east.member(u"mover"_s);
        RawClient sender = m_east.loggedIn(m_east.member(u"writer"_s));
        RawClient before = m_east.listening(mover);
        QByteArrayList sent;
        for (int number = 0; number < 1500; ++number)
            sender.send(mover.address(), sent.emplace_back(QByteArray::number(number)));
        sender.require(op::Sync);
        before.acknowledge(before.nextDelivery().handle);
        before.require(op::Sync);

        QCOMPARE(m_west.drain(mover), sent.sliced(1));
        QVERIFY(before.awaitClose());
        QVERIFY(m_east.mailOf(mover).isEmpty());
    }

    void quotasAndSettingsHoldOnEveryNode() {
        const Campus campus(m_services, "mailbox_share = 1M\nfile_quota = 1M\n");
        const Person ana = campus.east.member(u"ana"_s);
        const Person ben = campus.east.member(u"ben"_s);
        RawClient east = campus.east.loggedIn(ana);
        RawClient west = campus.west.loggedIn(ana);
        const QByteArray large(400'000, 'x');
        QCOMPARE(post(east, ben, large), SendStatus::Stored);
        QCOMPARE(post(west, ben, large), SendStatus::Stored);
        QCOMPARE(post(west, ben, large), SendStatus::MailboxFull);
        QCOMPARE(post(east, ben, large), SendStatus::MailboxFull);
        QCOMPARE(campus.west.drain(ben).size(), 2);
        QCOMPARE(post(east, ben, large, true), SendStatus::Stored);

        const QString first = east.request(op::PutFile, Blob{{600'000}}.fields());
        east.tls.flush();
        QStringList errors{errorOf(west.ask(op::PutFile, Blob{{600'000}}.fields())),
                           errorOf(east.awaitReply(first))};
        errors.sort();
        QCOMPARE(errors, (QStringList{{}, u"file_quota"_s}));
    }

    void anUploadResumesOnAnotherNodeAndGoesWithItsOwner() {
        const Person uploader = m_east.member(u"uploader"_s);
        const Blob blob{{(20 * OneChunk) + 5}};
        RawClient east = m_east.loggedIn(uploader);
        east.require(op::PutFile, blob.fields());
        QCOMPARE(blob.send(east, 0, 7).value("chunks"_L1), 7);
        RawClient west = m_west.listening(uploader);
        QCOMPARE(west.require(op::PutFile, blob.fields()).value("chunks"_L1), 7);
        QCOMPARE(blob.upload(west), QString());
        RawClient reader = m_east.loggedIn(m_east.member(u"reader"_s));
        QVERIFY(blob.comesBackWhole(reader));
        QVERIFY(!QFile::exists(m_east.dataFile(u"files"_s)));

        QCOMPARE(m_east.server.admin({u"remove"_s, uploader.name, u"--files"_s}).exitCode, 0);
        QCOMPARE(m_west.loginError(uploader.credential()), u"removed"_s);
        QVERIFY(east.awaitClose() && west.awaitClose());
        QCOMPARE(post(reader, uploader, "too late"), SendStatus::RecipientRemoved);
        QCOMPARE(m_services.postgres.run(m_campus.database, u"SELECT count(*) FROM chunks"_s), "0");
    }

    void aCallSpansNodesAndHasTwentyFiveSeatsInAll() {
        const auto call = testCrypto().randomId<protocol::CallId>();
        const protocol::InviteLink invite = m_east.invite({u"--uses"_s, u"30"_s});
        auto logIn = [&, number = 0](const Branch& node) mutable {
            Person person = newPerson(u"caller%1"_s.arg(++number));
            person.join(invite);
            return node.loggedIn(person);
        };
        bench::BareSeat ana(testCrypto(), logIn(m_east), call);
        RawClient late = logIn(m_west);
        const auto seats = [&] {
            return late.ask(op::CallPeek, protocol::callFields(call)).value("seats"_L1).toInt();
        };
        SOON(seats() == 1);
        bench::BareSeat ben(testCrypto(), logIn(m_west), call);
        while (protocol::CallRoster::fromJson(ana.client.nextEvent())->devices.size() < 2) {
        }
        ana.confirmAddress();
        ben.confirmAddress();
        for (const auto& [from, to] : {std::pair(&ana, &ben), {&ben, &ana}}) {
            Writer writer;
            protocol::SFrameHeader{protocol::voiceKeyId(from->source, 9), 0}.write(writer);
            const QByteArray frame = writer.raw("some sound").take();
            from->send(protocol::DatagramKind::Frame, frame);
            QCOMPARE(to->expect(protocol::DatagramKind::Frame), frame);
        }

        std::deque<RawClient> crowd;
        for (int seat = 2; seat < protocol::MaxCallSeats; ++seat)
            bench::takeSeat(crowd.emplace_back(logIn(m_east)), call);
        SOON(seats() == protocol::MaxCallSeats);
        QCOMPARE(errorOf(late.ask(op::CallJoin, protocol::callFields(call))), u"call_full"_s);
        crowd.clear();
        SOON(seats() == 2);
    }

    void realClientsNoticeNoMigrationAndLinkAcrossNodes() {
        Office single("file_quota = 5G\n");
        const Cli ana(u"ana"_s);
        const Cli ben(u"ben"_s);
        QVERIFY(ana.join(single.server.invite()) && ben.join(single.server.invite()) && ana.befriend(ben));
        QVERIFY(ana.send(ben, u"before"_s));
        const QString room = ana.run({u"room"_s, u"create"_s, u"Desk"_s, ben.name}).values(u"id"_s).value(0);
        const QString early = ana.run({u"send"_s, room, u"early"_s}).values(u"id"_s).value(0);
        const Person cy = single.member(u"cy"_s);
        Person dee = newPerson(u"dee"_s);
        const protocol::InviteLink unused = single.invite();
        const Blob blob{{3 * OneChunk}};
        RawClient raw = single.loggedIn(cy);
        QCOMPARE(blob.upload(raw), QString());
        QCOMPARE(post(raw, cy, "note"), SendStatus::Stored);

        const QStringList urls = m_services.urls(m_services.postgres.createDatabase());
        const QStringList migrate{u"migrate"_s};
        QVERIFY(single.server.admin(migrate + urls).failedWith(1, u"Stop it first"_s));
        single.server.stop();
        QVERIFY(single.server.admin(QStringList{u"run"_s, u"--listen"_s, u"127.0.0.1:0"_s} + urls)
                    .failedWith(1, u"sotto-server migrate"_s));
        QVERIFY(single.server.admin(migrate + m_campus.urls).failedWith(1, u"Give an empty one"_s));
        QCOMPARE(single.server.admin(migrate + urls).exitCode, 0);
        QVERIFY(single.server.admin(migrate + urls).failedWith(1, u"a node of a cluster already"_s));
        QVERIFY(QFile::exists(single.dataFile(u"before-cluster/server.db"_s)));
        const Branch other(urls);
        QVERIFY(single.server.start());

        RawClient again(other.server.port(), cy.credential());
        QVERIFY(!again.logIn({{u"mark"_s, raw.mark.toHex()}}).wentBack);
        QVERIFY(blob.comesBackWhole(again));
        QCOMPARE(again.require(op::FileLimits).value("quota"_L1), qint64{5} << 30);
        QCOMPARE(other.mailOf(cy), QByteArrayList{"note"});
        QCOMPARE(dee.join(unused), QString());
        QVERIFY(ben.succeeds({u"server"_s, other.server.address()}) && ana.send(ben, u"after"_s));
        QStringList received = ben.receive();
        QVERIFY(received.removeOne(u"early"_s));
        QCOMPARE(received, (QStringList{u"before"_s, u"after"_s}));
        const auto listening = ben.start({u"receive"_s, u"--follow"_s});
        QVERIFY(ana.succeeds({u"send"_s, room, u"late"_s}) && listening->waitForOutput("late"));
        QVERIFY(ana.succeeds({u"edit"_s, early, u"amended"_s}) && listening->waitForOutput("amended"));
        QVERIFY(ana.succeeds({u"delete"_s, early}) && listening->waitForOutput("delete"));
        listening->process().terminate();
        listening->finish();

        const auto primary = ben.start({u"link"_s});
        QVERIFY(primary->waitForOutput("\n"));
        const QString link = primary->soFar().values(u"link"_s).value(0);
        QVERIFY(link.contains(other.server.address()));
        const Cli laptop(u"ben"_s);
        QVERIFY(laptop.succeeds(
            {u"join"_s, QString(link).replace(other.server.address(), single.server.address())}));
        QCOMPARE(primary->finish().exitCode, 0);
        QVERIFY(ana.send(ben, u"to both"_s));
        QCOMPARE(ben.receive(), QStringList{u"to both"_s});
        QVERIFY(laptop.receive().endsWith(u"to both"_s));
        QCOMPARE(laptop.history(ana), (QStringList{u"before"_s, u"after"_s, u"to both"_s}));
        QVERIFY(laptop.run({u"history"_s, room}).values(u"text"_s).contains(u"late"_s));
    }

    void aBackupRestoresIntoAClusterOrASingleServer() {
        Campus campus(m_services);
        const Person ana = campus.east.member(u"ana"_s);
        const Blob blob{{2 * OneChunk}};
        RawClient client = campus.east.loggedIn(ana);
        QCOMPARE(blob.upload(client), QString());
        QCOMPARE(post(client, ana, "kept"), SendStatus::Stored);
        const QString backup = campus.west.scratchFile(u"backup"_s);
        QCOMPARE(campus.west.server.admin({u"backup"_s, backup}).exitCode, 0);
        QCOMPARE(post(client, ana, "lost"), SendStatus::Stored);
        QVERIFY(campus.west.server.stop().exitCode == 0);
        QVERIFY(campus.west.server.admin({u"restore"_s, backup}).failedWith(1, u"Give an empty one"_s));

        for (const QStringList& urls :
             {QStringList(), m_services.urls(m_services.postgres.createDatabase())}) {
            ServerProcess restored;
            QCOMPARE(restored.admin(QStringList{u"restore"_s, backup} + urls).err, "");
            QVERIFY(restored.start());
            QCOMPARE(QFile::exists(restored.dataPath() + u"/server.db"_s), urls.isEmpty());
            RawClient again(restored.port(), ana.credential());
            QVERIFY(again.logIn({{u"mark"_s, client.mark.toHex()}}).wentBack);
            again.require(op::Listen);
            QVERIFY(again.deliveries.size() == 1 && again.nextDelivery().content() == "kept");
            QVERIFY(blob.comesBackWhole(again));
        }
    }

    void adminCommandsActOnTheClusterFromAStoppedNode() {
        Campus campus(m_services);
        const Person ana = campus.east.member(u"ana"_s);
        RawClient client = campus.east.listening(ana);
        QCOMPARE(post(client, ana, "waits"), SendStatus::Stored);
        QCOMPARE(campus.west.status().value("nodes"_L1), 2);
        const Outcome check = campus.west.server.admin({u"check"_s});
        QVERIFY2(check.exitCode == 0 && check.out.contains("NATS answers"), check.out.constData());

        QCOMPARE(campus.west.server.stop().exitCode, 0);
        const QJsonObject status = campus.west.status();
        QCOMPARE(status["running"_L1], false);
        for (const auto field : {"nodes"_L1, "users"_L1, "online"_L1, "envelopes"_L1})
            QCOMPARE(status[field], 1);
        QCOMPARE(campus.west.server.admin({u"remove"_s, ana.name}).exitCode, 0);
        QVERIFY(client.awaitClose());
        QCOMPARE(campus.east.status().value("envelopes"_L1), 0);
        QVERIFY(!holdsASecret(check.out + campus.west.server.admin({u"status"_s}).out +
                              campus.west.server.log()));
    }

    void aWrongUrlOrPasswordSaysSoAndShowsNoSecret() {
        const QString database = m_services.postgres.url(m_services.postgres.createDatabase());
        const QString nats = m_services.nats.url();
        const QString occupied = m_services.postgres.createDatabase();
        m_services.postgres.run(occupied, u"CREATE TABLE customers (name text)"_s);
        bench::NatsService stopped;
        stopped.stop(SIGKILL);
        const auto wrong = [](QString url) { return url.replace("w0rd"_L1, "w0rd2"_L1); };
        const auto unencoded = [](const QString& url) { return QUrl::fromPercentEncoding(url.toUtf8()); };
        const std::vector<std::tuple<QString, QString, int, const char*>> cases{
            {wrong(database), nats, 1, "password authentication failed"},
            {database + u'x', nats, 1, "does not exist"},
            {m_services.postgres.url(occupied, stopped.port()), nats, 1, "Connection refused"},
            {m_services.postgres.url(occupied), nats, 1, "not a Sotto server's"},
            {database + u"?sslmode=require"_s, nats, 1, "SSL was required"},
            {database + u"?colour=blue"_s, nats, 1, "invalid connection option"},
            {database, wrong(nats), 1, "Authorization Violation"},
            {database, stopped.url(), 1, "Cannot reach NATS"},
            {database, u"tls"_s + nats.sliced(4), 1, "Cannot reach NATS"},
            {unencoded(database), nats, 2, "the database is malformed"},
            {database, unencoded(nats), 2, "NATS is malformed"},
            {nats, database, 2, "is malformed"},
            {{}, nats, 2, "--database cannot be"},
        };
        for (const auto& [databaseUrl, natsUrl, code, cause] : cases) {
            const QTemporaryDir folder;
            const Outcome outcome = runNode(folder, {u"--database"_s, databaseUrl, u"--nats"_s, natsUrl});
            QVERIFY2(outcome.failedWith(code, QLatin1StringView(cause)), cause);
            QVERIFY2(!holdsASecret(outcome.err), cause);
            QVERIFY2(QDir(folder.path()).isEmpty(), cause);
        }
        for (const QStringList& misplaced : {QStringList{u"--database"_s, database},
                                             {u"--host"_s, database},
                                             {u"--database-file"_s, database, u"--nats"_s, nats}}) {
            const Outcome outcome = runNode(QTemporaryDir(), misplaced);
            QVERIFY2(outcome.exitCode > 0 && !holdsASecret(outcome.err), outcome.err.constData());
        }
    }

    void readsUrlsWithSeveralServers() {
        const auto database =
            server::PostgresAddress::parse(u"postgres://u:a%40b@one:1,[::1]/chat?sslmode=require"_s).value();
        QCOMPARE(database.toString(), u"one:1,[::1]/chat"_s);
        QCOMPARE(database.parameters[u"password"_s], u"a@b"_s);
        QCOMPARE(database.parameters[u"port"_s], u"1,"_s);
        const auto nats =
            server::NatsAddress::parse(u"nats://token@one, tls://u:p@two:2?ca=/a%20b"_s).value();
        QCOMPARE(nats.at(0).toString(), u"one:4222"_s);
        QVERIFY(nats.at(1).requiresTls && nats[1].authority == "/a b"_L1 && !nats[0].requiresTls);
        QVERIFY(!server::NatsAddress::parse(u"nats://one?ca=x"_s) &&
                !server::NatsAddress::parse(u"tls://one?cert=x"_s));
    }

    void tlsCanBeRequiredAndSecretsComeFromAFileOrTheEnvironment() {
        using enum bench::Service::Transport;
        Services secure{bench::PostgresService(Tls), bench::NatsService(Tls)};
        const QString name = secure.postgres.createDatabase();
        const QString database = secure.postgres.url(name);
        const QString nats = secure.nats.url();
        const QString postgresCa = secure.postgres.path(u"cert.pem"_s);
        const QString natsCa = secure.nats.path(u"cert.pem"_s);
        const auto refuses = [](const QString& databaseUrl, const QString& natsUrl, const QString& cause) {
            return runNode(QTemporaryDir(), {u"--database"_s, databaseUrl, u"--nats"_s, natsUrl})
                .failedWith(1, cause);
        };
        QVERIFY(refuses(QString(database).replace(postgresCa, natsCa), nats, u"certificate verify failed"_s));
        QVERIFY(refuses(database, QString(nats).replace(natsCa, postgresCa), u"SSL"_s));
        QVERIFY(refuses(database, QString(nats).replace("localhost"_L1, "127.0.0.1"_L1), u"SSL"_s));

        secure.nats.writeFile(u"database.url"_s, database.toUtf8() + '\n');
        secure.nats.writeFile(u"nats.url"_s, nats.toUtf8() + '\n');
        Branch east({u"--database-file"_s, secure.nats.path(u"database.url"_s)},
                    "nats_file = " + secure.nats.path(u"nats.url"_s).toUtf8() + '\n');
        qputenv("SOTTO_DATABASE", database.toUtf8());
        qputenv("SOTTO_NATS", nats.toUtf8());
        auto unset = qScopeGuard([] { qunsetenv("SOTTO_DATABASE") && qunsetenv("SOTTO_NATS"); });
        Branch west({});

        const Person ana = east.member(u"ana"_s);
        RawClient recipient = west.listening(ana);
        RawClient sender = east.loggedIn(ana);
        QCOMPARE(post(sender, ana, "sealed twice"), SendStatus::Stored);
        QCOMPARE(recipient.nextDelivery().content(), "sealed twice");
        SOON(west.metric("sotto_wake_ups_total") == 1);
        QCOMPARE(secure.postgres.run(name, u"SELECT bool_and(ssl) FROM pg_stat_ssl"_s), "t");
        QVERIFY(!holdsASecret(east.server.log() + west.server.log() + contentsOf(east.server.dataPath())));
        QVERIFY(!QFile::permissions(west.dataFile(u"cluster.json"_s))
                     .testAnyFlags(QFile::ReadGroup | QFile::ReadOther));
    }

    void aTeamAndItsGuestsAreTheSameOnEveryNode() {
        const Campus campus(m_services);
        const Cli ana(u"ana"_s);
        const Cli ben(u"ben"_s);
        const Cli source(u"source"_s);
        QVERIFY(
            ana.join(campus.east.server.invite({u"--owner"_s, u"--host"_s, campus.east.server.address()})) &&
            ana.succeeds({u"team"_s, u"create"_s, u"Gazette"_s}));
        QString link = ana.run({u"team"_s, u"invite"_s}).values(u"link"_s).value(0);
        QVERIFY(ben.join(link.replace(campus.east.server.address(), campus.west.server.address())));
        QVERIFY(source.join(campus.east.server.invite({u"--host"_s, campus.east.server.address()})) &&
                ben.send(ana, u"hello"_s));
        QCOMPARE(ana.receive(), QStringList{u"hello"_s});
        QCOMPARE(ben.run({u"users"_s}).values(u"name"_s), (QStringList{u"ana"_s, u"ben"_s}));

        const QString number = ana.run({u"info"_s, source.name}).values(u"safety_number"_s).value(0);
        QVERIFY(ana.succeeds({u"team"_s, u"vouch"_s, source.name, number}));
        QCOMPARE(ben.run({u"users"_s}).objects().size(), 3);
        const QString group =
            ana.run({u"group"_s, u"create"_s, u"Desk"_s, ben.name}).values(u"id"_s).value(0);
        QVERIFY(ana.succeeds({u"group"_s, u"owner"_s, group, ben.name}));
        QCOMPARE(ben.run({u"group"_s, u"list"_s}).values(u"owner"_s), QStringList{ben.name});
        QVERIFY(ana.succeeds({u"team"_s, u"remove"_s, ben.name}) && !ben.succeeds({u"receive"_s}));
    }

    void theLogRecoveryAndANewCaHoldOnEveryNode() {
        Campus campus(m_services);
        const QString east = campus.east.server.address();
        const QString west = campus.west.server.address();
        const Cli ana(u"ana"_s);
        const Cli ben(u"ben"_s);
        QVERIFY(ana.join(campus.east.server.invite({u"--host"_s, east})) &&
                ben.join(campus.east.server.invite({u"--host"_s, west})));
        QVERIFY(ben.befriend(ana) && ben.send(ana, u"before"_s));
        QString link = ben.run({u"recovery"_s}).values(u"link"_s).value(0);
        QCOMPARE(campus.west.server.admin({u"rotate-ca"_s}).exitCode, 0);
        SOON(campus.east.server.log().contains("the CA has been replaced"));
        QVERIFY(ana.send(ben, u"after"_s));

        const Cli again(u"ben"_s);
        QVERIFY(again.succeeds({u"join"_s, link.replace(west, east)}) && again.succeeds({u"receive"_s}));
        QVERIFY(ana.succeeds({u"receive"_s}) && again.succeeds({u"receive"_s}));
        QCOMPARE(again.history(ana), (QStringList{u"before"_s, u"after"_s}));
        QVERIFY(!ben.succeeds({u"receive"_s}));
        const Outcome log = ana.run({u"log"_s});
        QVERIFY(log.exitCode == 0 && log.out == again.run({u"log"_s}).out);
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::NodesTest)
#include "nodes_test.moc"
