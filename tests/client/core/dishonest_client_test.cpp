#include "client/core/api/groups.h"
#include "client/core/api/persona.h"
#include "client/core/api/typing.h"
#include "client/core/chat/composer.h"
#include "client/core/timeline/group_logs.h"
#include "client/core/timeline/unknown_messages.h"
#include "tests/client/core/live_client.h"
#include "tests/e2e/newsroom.h"
#include "tests/support/raw_database.h"

#include <QSignalSpy>

using namespace sotto;
using namespace sotto::test;

struct Inside : core::Context {
    store::Transaction<> tx;
};

/// What no command would send, and what an unlucky network might: put straight into a real profile's outbox.
class DishonestClientTest : public QObject, Newsroom {
    Q_OBJECT

    Cli cy{u"cy"_s};
    crypto::Provider m_crypto = *crypto::Provider::create();
    e2ee::GroupId m_group;

    using Script = std::function<std::vector<e2ee::Message>(const Inside&)>;

    bool inject(const Cli& sender, const Cli& to, const Script& script) {
        {
            const SystemClock clock;
            const auto profile =
                *store::Profile::open(m_crypto, databaseOf(sender), SecretBytes::fromPassphrase(Passphrase));
            core::Account account = *profile->read(
                [&](store::Transaction<> tx) -> Result<core::Account> { return core::Account::load(tx); });
            const core::Context context{{m_crypto, clock}, *profile, account, {}};
            core::Changes changes;
            core::Timeline timeline(context, changes);
            core::Channels channels(context);
            core::Outbox outbox(context, channels, timeline);
            if (!profile->write([&](store::Transaction<> tx) -> Result<> {
                    for (const e2ee::Message& message : script({context, tx}))
                        outbox.send(tx, {outbox.parcel(tx, message)},
                                    {*core::peerNamed(tx, context, to.name)});
                    return {};
                }))
                return false;
        }
        return sender.succeeds(words("users"));
    }

    e2ee::Message message(e2ee::MessageBody body, qint64 lamport = 0) const {
        return {m_crypto.randomId<e2ee::MessageId>(), lamport, 1ms, std::move(body)};
    }

    e2ee::Message inGroup(const Inside& context, e2ee::Message plain) const {
        plain.group = core::GroupView::find(context.tx, m_group)->reference();
        return plain;
    }

    static protocol::AccountId accountOf(const Inside& context, const Cli& member) {
        return core::peerNamed(context.tx, context, member.name)->account;
    }

    core::GroupLogs::Log logOf(const Inside& context) const {
        return core::GroupLogs(context).of(context.tx, *core::GroupView::find(context.tx, m_group));
    }

    /// Signs `change` as the next one of `log`, with this device's key.
    e2ee::GroupChangesBody::Item append(const Inside& context, e2ee::GroupLog& log, e2ee::GroupChange change,
                                        const protocol::DeviceAddress& author) const {
        change.author = author;
        change.lamport = 50;
        log.place(change);
        change.sign(m_crypto, context.self(context.tx).devices, *context.account.signer(m_crypto));
        return log.add(change).encoded;
    }

    e2ee::GroupChange spyJoins() const {
        return {e2ee::GroupChange::Kind::Add, {{m_crypto.randomId<protocol::AccountId>(), u"spy"_s}}};
    }

    static qsizetype memberCount(const Cli& member) {
        return member.run(words("group list")).objects().value(0)["members"_L1].toArray().size();
    }

    /// How many envelopes wait once `reader` has taken its own and answered them. One is its receipt.
    qint64 answersOf(const Cli& reader) const {
        return reader.succeeds(words("users"))
                   ? runSql(serverDatabase(), "SELECT count(*) FROM envelopes").value(0).toInt()
                   : -1;
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(open({&cy}) && ana.befriend(ben) && ana.befriend(cy));
        m_group =
            *e2ee::GroupId::fromHex(ana.run(words("group create Desk ben cy")).values(u"id"_s).value(0));
        QVERIFY(ben.succeeds(words("info cy")) && ben.succeeds(words("receive")) &&
                cy.succeeds(words("info ben")) && save());
    }

    void init() { QVERIFY(restore()); }

    void actsThatComeBeforeTheirMessagesAreRight() {
        QVERIFY(inject(ana, ben, [this](const Inside& context) {
            const protocol::AccountId self = context.account.address.account;
            const e2ee::Message edited = message(e2ee::TextBody{u"draft"_s}, 10);
            const e2ee::Message deleted = message(e2ee::TextBody{u"regret"_s}, 11);
            return std::vector{message(e2ee::TextBody{u"answer"_s, e2ee::MessageRef{self, edited.id}}, 12),
                               message(e2ee::EditBody{edited.id, 2, u"final"_s}),
                               message(e2ee::ReactionBody{{self, edited.id}, 1, u"🎉"_s}),
                               message(e2ee::DeleteBody{deleted.id}),
                               edited,
                               deleted,
                               deleted,
                               message(e2ee::EditBody{edited.id, 1, u"second draft"_s}),
                               message(e2ee::EditBody{deleted.id, 1, u"regret again"_s})};
        }));
        const Outcome events = ben.run(words("receive"));
        QVERIFY(!events.out.contains("regret") && !events.out.contains("draft"));
        const Outcome rows = ben.run(words("history ana --limit 3"));
        QCOMPARE(rows.values(u"text"_s), words("final  answer"));
        QCOMPARE(rows.objects()[0]["reactions"_L1]["ana"_L1], u"🎉"_s);
        QCOMPARE(rows.objects()[2]["quote"_L1]["text"_L1], "final"_L1);
    }

    void aKindThatIsUnknownIsKeptAndCanBeDeleted() {
        const e2ee::Message row = message(e2ee::UnknownBody{}, 10);
        e2ee::Message rule = message(e2ee::UnknownBody{});
        rule.required = true;
        QVERIFY(inject(ana, ben,
                       [&](const Inside&) { return std::vector{row, rule, message(e2ee::UnknownBody{})}; }));
        QVERIFY(ben.succeeds(words("receive")));
        QCOMPARE(ben.run(words("history ana --limit 1")).values(u"type"_s), words("unsupported"));
        QVERIFY(ben.run(words("send ana hello")).failedWith(1, u"Update Sotto to go on"_s));
        QVERIFY(ben.succeeds({u"send"_s, m_group.toHex(), u"elsewhere"_s}));
        QVERIFY(inject(ana, ben, [&](const Inside&) {
            return std::vector{message(e2ee::DeleteBody{row.id}), message(e2ee::DeleteBody{rule.id})};
        }));
        QVERIFY(ben.succeeds(words("receive")));
        QCOMPARE(ben.run(words("history ana --limit 1")).values(u"type"_s), words("deleted"));
        QVERIFY(ben.succeeds(words("send ana hello")));
        QCOMPARE(runSql(databaseOf(ben), "SELECT count(*) FROM parked").value(0).toInt(), 1);
    }

    void onlyAnAdminCanMakeAGroupWaitForAnUpdate() {
        const auto rule = [this](const Inside& context) {
            e2ee::Message required = inGroup(context, message(e2ee::UnknownBody{}));
            required.required = true;
            return std::vector{required};
        };
        QVERIFY(inject(cy, ben, rule) && ben.succeeds(words("receive")) &&
                ben.succeeds({u"send"_s, m_group.toHex(), u"one"_s}));
        QVERIFY(inject(ana, ben, rule) && ben.succeeds(words("receive")));
        QVERIFY(ben.run({u"send"_s, m_group.toHex(), u"two"_s}).failedWith(1, u"Update Sotto"_s));
    }

    void whatAnOlderVersionKeptIsAppliedAfterAnUpgrade() {
        const auto id = *e2ee::MessageId::fromHex(ana.run(words("send ben draft")).values(u"id"_s).value(0));
        QVERIFY(ben.succeeds(words("receive")));
        // As a version that did not know edits would have left it.
        QVERIFY(inject(ben, ana, [&](const Inside& context) {
            const core::unknown::Tx tx = context.tx;
            const store::PeerDevice from{core::peerNamed(tx, context, u"ana"_s)->id, 1};
            tx.groups().park(core::unknown::Key, {from, message(e2ee::EditBody{id, 1, u"final"_s}).toJson()},
                             context.today());
            tx.settings().set("known kinds"_L1, "fewer");
            return std::vector<e2ee::Message>();
        }));
        QCOMPARE(ben.run(words("history ana --limit 1")).values(u"text"_s), words("final"));
    }

    void aBlockedAccountsGroupsAreNotStored() {
        QVERIFY(ben.succeeds(words("block ana")));
        const qint64 before = runSql(databaseOf(ben), "SELECT count(*) FROM group_changes").value(0).toInt();
        QVERIFY(ana.succeeds(words("group create Spam ben")) && ben.succeeds(words("receive")));
        QCOMPARE(runSql(databaseOf(ben), "SELECT count(*) FROM group_changes").value(0).toInt(), before);
    }

    void namingAnothersFileNeitherSpoilsNorRemovesItsCopy() {
        const QTemporaryDir folder;
        const QString id = ben.run({u"send-file"_s, u"ana"_s, databaseOf(cy)}).values(u"id"_s).value(0);
        QVERIFY(ana.succeeds(words("receive")));
        const QString file = ana.run({u"file-info"_s, id}).values(u"file"_s).value(0);
        const e2ee::Message claim =
            message(e2ee::FileBody{*e2ee::FileId::fromHex(file), QByteArray(32, 'k'), 5, {}, u"mine"_s}, 10);
        for (const e2ee::Message& next : {claim, message(e2ee::DeleteBody{claim.id})}) {
            QVERIFY(inject(cy, ana, [&](const Inside&) { return std::vector{next}; }));
            QCOMPARE(ana.run(words("receive")).objects().size(), 1);
            QCOMPARE(ana.run({u"file-info"_s, id}).values(u"kept"_s), words("true"));
        }
        server.stop();
        QVERIFY(ana.succeeds({u"save"_s, id, folder.path()}));
    }

    void aDeletionWaitsForItsMessageBeforeTheSenderIsAccepted() {
        QVERIFY(cy.succeeds(words("request ben hello")));
        QVERIFY(inject(cy, ben, [this](const Inside&) {
            const e2ee::Message deleted = message(e2ee::TextBody{u"regret"_s}, 10);
            return std::vector{message(e2ee::DeleteBody{deleted.id}), deleted,
                               message(e2ee::TextBody{u"kept"_s}, 11)};
        }));
        QVERIFY(ben.succeeds(words("receive")) && ben.succeeds(words("accept cy")));
        const Outcome rows = ben.run(words("history cy"));
        QVERIFY(rows.out.contains("kept") && !rows.out.contains("regret"));
    }

    void nobodyActsInAnothersName() {
        const QString group = m_group.toHex();
        const auto inChat =
            *e2ee::MessageId::fromHex(ana.run(words("send ben private")).values(u"id"_s).value(0));
        const auto inDesk =
            *e2ee::MessageId::fromHex(ana.run({u"send"_s, group, u"public"_s}).values(u"id"_s).value(0));
        QVERIFY(inject(cy, ben, [&](const Inside& context) {
            const store::Peer anas = *core::peerNamed(context.tx, context, ana.name);
            return std::vector{
                inGroup(context, message(e2ee::EditBody{inDesk, 9, u"forged"_s})),
                inGroup(context, message(e2ee::DeleteBody{inDesk})),
                inGroup(context, message(e2ee::ReactionBody{{anas.account, inChat}, 1, u"👀"_s})),
                inGroup(context,
                        message(e2ee::TextBody{u"quoting"_s, e2ee::MessageRef{anas.account, inChat}}, 50)),
                message(e2ee::ContactBody{anas.name, anas.devices.encoded, 1LL << 50, true, true, true}),
                message(e2ee::PrivacyBody{1LL << 50, false, false, false}),
                message(e2ee::ReadBody{{{anas.account, inChat}}})};
        }));
        QCOMPARE(ben.receive(), words("private public quoting"));
        const Outcome desk = ben.run({u"history"_s, group});
        QVERIFY(!desk.out.contains("private") && !desk.out.contains("forged"));
        const QJsonObject row = ben.run(words("history ana --limit 1")).objects().value(0);
        QVERIFY(!row.contains("reactions"_L1) && row["unread"_L1] == true);
        QCOMPARE(ben.stateOf(ana), u"accepted"_s);
        QCOMPARE(ben.run(words("privacy")).values(u"typing"_s), words("true"));
    }

    void anOrdinaryMemberAddsNobody() {
        const auto offer = [this](bool asAna) {
            return [this, asAna](const Inside& context) {
                const protocol::DeviceAddress author =
                    asAna ? protocol::DeviceAddress{accountOf(context, ana), 1} : context.account.address;
                return std::vector{message(
                    e2ee::GroupChangesBody{m_group, {append(context, *logOf(context), spyJoins(), author)}})};
            };
        };
        QVERIFY(inject(cy, ben, offer(false)) && inject(cy, ben, offer(true)));
        QCOMPARE(memberCount(ben), 3);
        // The same record from the admin counts.
        QVERIFY(inject(ana, ben, offer(false)));
        QCOMPARE(memberCount(ben), 4);
    }

    void anAdminWhoLeftCannotDateAnAdditionBack() {
        e2ee::GroupChangesBody backdated{m_group, {}};
        QVERIFY(inject(ana, ben, [&](const Inside& context) {
            const auto log = logOf(context);
            const protocol::DeviceAddress& self = context.account.address;
            backdated.changes = {
                append(context, *log, spyJoins(), self),
                append(context, *log, {e2ee::GroupChange::Kind::Leave, {{self.account, ana.name}}}, self)};
            return std::vector<e2ee::Message>();
        }));
        QVERIFY(ana.succeeds({u"group"_s, u"leave"_s, m_group.toHex()}));
        QVERIFY(inject(ana, ben, [&](const Inside&) { return std::vector{message(backdated)}; }));
        QCOMPARE(memberCount(ben), 2);
    }

    void onlyTheOwnersWordClosesAGroup() {
        const auto word = [this](const Inside& context) {
            const e2ee::Epoch epoch = logOf(context)->epoch();
            return std::vector{
                message(e2ee::GroupChangesBody{.group = m_group, .out = true, .closes = epoch})};
        };
        QVERIFY(inject(cy, ben, word) && settle());
        QCOMPARE(memberCount(ben), 3);
        QVERIFY(inject(ana, ben, word) && ben.succeeds(words("receive")));
        QVERIFY(!ben.succeeds({u"send"_s, m_group.toHex(), u"hi"_s}));
    }

    void anUnlinkedDeviceOfTheOwnerClosesNoGroup() {
        const Cli laptop(u"ana"_s);
        QVERIFY(ana.link(laptop));
        QVERIFY(laptop.send(ben, u"hi"_s) && settle());
        // A handover is the one thing that is still read from it.
        QVERIFY(inject(laptop, ben, [this](const Inside& context) {
            const auto log = logOf(context);
            const e2ee::Epoch epoch = log->epoch();
            const auto handover = append(
                context, *log, {e2ee::GroupChange::Kind::HandOver, {{accountOf(context, cy), cy.name}}},
                context.account.address);
            return std::vector{
                message(e2ee::GroupChangesBody{.group = m_group, .changes = {handover}, .closes = epoch})};
        }));
        const auto behindTheServer = [this](const char* statement) {
            server.stop();
            runSql(serverDatabase(), statement);
            return server.start();
        };
        // It is held back until Ben has learnt of the unlinking.
        QVERIFY(behindTheServer("UPDATE envelopes SET mailbox = -mailbox") &&
                ana.succeeds(words("unlink 2")) && ben.send(ana, u"hi"_s));
        QVERIFY(behindTheServer("UPDATE envelopes SET mailbox = -mailbox, id = id + 100 WHERE mailbox < 0") &&
                ben.succeeds(words("receive")));
        QVERIFY(ben.succeeds({u"send"_s, m_group.toHex(), u"hi"_s}));
    }

    void beingToldManyTimesThatOneIsOutAsksTheOwnerOnce() {
        QVERIFY(settle() && inject(cy, ben, [this](const Inside&) {
                    std::vector<e2ee::Message> flood;
                    std::generate_n(std::back_inserter(flood), 20, [this] {
                        return message(e2ee::GroupChangesBody{.group = m_group, .out = true});
                    });
                    return flood;
                }));
        QVERIFY(ben.succeeds(words("users")));
        const auto forAna = runSql(serverDatabase(), "SELECT count(*) FROM envelopes WHERE mailbox = 1");
        QCOMPARE(forAna.value(0).toInt(), 1);
    }

    void theOwnerTellsNoStrangerThatTheyAreOut() {
        const QString id = ana.run(words("group create Two ben")).values(u"id"_s).value(0);
        e2ee::GroupChangesBody question{*e2ee::GroupId::fromHex(id), {}};
        QVERIFY(settle() && inject(ben, ana, [&](const Inside& context) {
                    const auto group = *core::GroupView::find(context.tx, question.group);
                    question.checkpoint = group.epoch;
                    return std::vector<e2ee::Message>();
                }));
        QVERIFY(ana.succeeds({u"group"_s, u"remove"_s, id, ben.name}) && settle());
        const auto ask = [&](const Inside&) { return std::vector{message(question)}; };
        QVERIFY(inject(cy, ana, ask));
        QCOMPARE(answersOf(ana), 1);
        QVERIFY(settle() && inject(ben, ana, ask));
        QCOMPARE(answersOf(ana), 2);
    }

    void aMemberCannotHaveTheOwnerWriteToAStranger() {
        const QString id = ana.run(words("group create Two ben")).values(u"id"_s).value(0);
        QVERIFY(settle() && inject(ben, ana, [&](const Inside& context) {
                    const auto group = *core::GroupView::find(context.tx, *e2ee::GroupId::fromHex(id));
                    const auto addition =
                        append(context, *core::GroupLogs(context).of(context.tx, group),
                               {e2ee::GroupChange::Kind::Add, {{accountOf(context, cy), cy.name}}},
                               context.account.address);
                    return std::vector{message(e2ee::GroupChangesBody{group.id, {addition}})};
                }));
        const auto changesAtCy = [this] {
            return runSql(databaseOf(cy), "SELECT count(*) FROM group_changes").value(0).toInt();
        };
        const int before = changesAtCy();
        QVERIFY(ana.succeeds({u"group"_s, u"remove"_s, id, ben.name}) && settle());
        QCOMPARE(changesAtCy(), before);
    }

    void anOwnerCannotHandTheGroupOverTwice() {
        e2ee::GroupChangesBody second{m_group, {}};
        QVERIFY(inject(ana, cy, [&](const Inside& context) {
            const protocol::DeviceAddress& self = context.account.address;
            second.changes = {append(context, *logOf(context),
                                     {e2ee::GroupChange::Kind::HandOver, {{accountOf(context, cy), cy.name}}},
                                     self)};
            return std::vector<e2ee::Message>();
        }));
        QVERIFY(ana.succeeds({u"group"_s, u"owner"_s, m_group.toHex(), ben.name}) &&
                ben.succeeds(words("receive")));
        // Cy hears of the second one first.
        server.stop();
        runSql(serverDatabase(), "DELETE FROM envelopes");
        QVERIFY(server.start() &&
                inject(ana, cy, [&](const Inside&) { return std::vector{message(second)}; }));
        QVERIFY(cy.run(words("group list")).values(u"owner"_s) != words("cy"));
        QVERIFY(ben.succeeds({u"send"_s, m_group.toHex(), u"mine"_s}) && settle());
        QCOMPARE(cy.run(words("group list")).values(u"owner"_s), words("ben"));
    }

    void aChangeThatNamesNobodyIsRefusedAndStopsNoMail() {
        QVERIFY(inject(ana, ben, [&](const Inside& context) {
            const auto log = logOf(context);
            const protocol::DeviceAddress& self = context.account.address;
            const auto added =
                append(context, *log, {e2ee::GroupChange::Kind::Add, {{{}, u"nobody"_s}}}, self);
            const auto checkpoint = append(
                context, *log, {e2ee::GroupChange::Kind::Checkpoint, {{self.account, ana.name}}}, self);
            return std::vector{message(e2ee::GroupChangesBody{m_group, {added}}),
                               message(e2ee::GroupChangesBody{m_group, {checkpoint}})};
        }));
        QVERIFY(ana.succeeds(words("send ben after")));
        QCOMPARE(ben.receive(), words("after"));
        QCOMPARE(memberCount(ben), 3);
    }

    void aCheckpointAddsNobodyUnseen() {
        QVERIFY(ben.succeeds(words("receive")) && inject(ana, ben, [&](const Inside& context) {
                    const auto log = logOf(context);
                    const protocol::DeviceAddress& self = context.account.address;
                    append(context, *log, spyJoins(), self);
                    const auto checkpoint =
                        append(context, *log,
                               {e2ee::GroupChange::Kind::Checkpoint, {{self.account, ana.name}}}, self);
                    return std::vector{message(e2ee::GroupChangesBody{m_group, {checkpoint}})};
                }));
        const Outcome rows = ben.run(words("receive"));
        QCOMPARE(rows.values(u"change"_s), words("add"));
        QCOMPARE(rows.values(u"from"_s), QStringList{QString()});
    }

    void aChangeThatOnlyALaterVersionKnowsSaysUpdateToGoOn() {
        QVERIFY(ben.succeeds(words("receive")) && inject(ana, ben, [&](const Inside& context) {
                    const auto change =
                        append(context, *logOf(context), {e2ee::GroupChange::Kind::FirstRequired},
                               context.account.address);
                    return std::vector{message(e2ee::GroupChangesBody{m_group, {change}})};
                }));
        QCOMPARE(ben.run(words("receive")).values(u"type"_s), words("unsupported"));
        QVERIFY(ben.run({u"send"_s, m_group.toHex(), u"hi"_s}).failedWith(1, u"pdate"_s));
        QVERIFY(ben.succeeds({u"group"_s, u"leave"_s, m_group.toHex()}));
    }

    void aMessageOnAnUnknownStateWaitsUntilItsSenderHasExplained() {
        QVERIFY(ana.succeeds({u"group"_s, u"rename"_s, m_group.toHex(), u"Metro"_s}) &&
                cy.succeeds(words("receive")));
        server.stop();
        runSql(serverDatabase(), "DELETE FROM envelopes");
        QVERIFY(server.start() && cy.succeeds({u"send"_s, m_group.toHex(), u"hi"_s}));
        QVERIFY(ben.run(words("receive")).out.isEmpty() && cy.succeeds(words("users")));
        QCOMPARE(ben.run(words("receive")).values(u"text"_s), words("Metro hi"));
    }

    void anUnknownTypeIsKeptAndSaysSo() {
        QVERIFY(inject(ana, ben, [this](const Inside&) {
            return std::vector{message(e2ee::UnknownBody{}, 10), message(e2ee::UnknownBody{})};
        }));
        QCOMPARE(ben.run(words("receive")).values(u"type"_s), words("unsupported"));
    }

    void typingAndAvatarsReachContactsAndTypingCanBeTurnedOff() {
        const LiveClient anas(ana);
        const LiveClient bens(ben);
        const QByteArray image = "\xff\xd8\xff\xda\0\2"_ba + QByteArray(60'000, 'x') + "\xff\xd9";
        const QByteArray commented = QByteArray(image).insert(2, "\xff\xfe\0\5Ana"_ba);
        QVERIFY(anas->persona().setAvatar(commented) && anas.settle() && bens.settle());
        QCOMPARE(*bens->persona().avatar(ana.name), image);

        QSignalSpy typing(&bens->typing(), &core::Typing::typing);
        anas->typing().notify(m_group.toHex());
        QTRY_COMPARE(typing.size(), 1);
        QCOMPARE(typing.first(), (QVariantList{m_group.toHex(), ana.name}));
        QVERIFY(anas->persona().setPrivacy({true, true, false}));
        anas->typing().notify(ben.name);
        QVERIFY(anas.send(ben, u"done"_s));
        QTRY_COMPARE(bens.last(ana).text, u"done"_s);
        QCOMPARE(typing.size(), 1);
    }
};

QTEST_GUILESS_MAIN(DishonestClientTest)
#include "dishonest_client_test.moc"
