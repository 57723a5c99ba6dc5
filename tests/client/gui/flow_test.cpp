// Two windows and a real server, from the invite on. Each case goes on from the one before it.

#include "client/core/api/wording.h"
#include "tests/client/gui/driver/window_driver.h"
#include "tests/support/server_process.h"
#include "tests/support/tcp_proxy.h"

#include <QProgressBar>
#include <QSignalSpy>

using namespace sotto;
using namespace sotto::test;
using core::DeliveryState;
using core::describe;
using core::EntryKind;

class FlowTest : public QObject {
    Q_OBJECT

    static void submitJoin(WindowDriver& driver, const QString& link, const QString& name) {
        driver.fill("link", link);
        driver.fill("name", name);
        driver.fill("passphrase", Passphrase);
        driver.fill("repeatedPassphrase", Passphrase);
        driver.click("join");
    }

    ServerProcess m_server;
    QString m_usedInvite;
    Cli m_anaProfile{u"ana"_s};
    Cli m_benProfile{u"ben"_s};
    Cli m_cy{u"cy"_s};
    std::unique_ptr<TcpProxy> m_newAddress;
    std::unique_ptr<WindowDriver> m_ana;
    std::unique_ptr<WindowDriver> m_ben;

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(m_server.start());
        m_usedInvite = m_server.invite();
        m_ana = std::make_unique<WindowDriver>(m_anaProfile.profilePath(), QString());
        m_ben = std::make_unique<WindowDriver>(m_benProfile.profilePath(), QString());
    }

    void cleanupTestCase() {
        m_ana.reset();
        m_ben.reset();
    }

    void joinFormNamesEachMistakeAsItIsTyped() {
        QCOMPARE(m_ana->flaws(), QStringList());
        m_ana->click("join");
        QCOMPARE(m_ana->text("linkError"), describe({ErrorCode::NotALink}));
        m_ana->fill("link", m_usedInvite.chopped(9));
        QCOMPARE(m_ana->text("linkError"), describe({ErrorCode::LinkCutOff}));
        m_ana->fill("link", m_usedInvite);
        QVERIFY(!m_ana->shows("linkError"));

        m_ana->fill("name", u"d\u0430na"_s);
        QCOMPARE(m_ana->text("nameError"), describe({ErrorCode::NameCharacter, u"\u0430"_s}));
        m_ana->fill("name", u"Edith Müller"_s);
        QCOMPARE(m_ana->text("nameError"), describe({ErrorCode::NameUnfit, u"edith.muller"_s}));
        m_ana->click("proposedName");
        QCOMPARE(m_ana->text("name"), u"edith.muller"_s);
        QVERIFY(!m_ana->shows("nameError") && !m_ana->shows("proposedName"));
        m_ana->fill("name", u"ana"_s);
        m_ana->click("join");
        QVERIFY(m_ana->text("passphraseError").contains("Choose a passphrase"_L1));
        m_ana->fill("passphrase", u"Password123!"_s);
        m_ana->fill("repeatedPassphrase", u"Password123!"_s);
        QCOMPARE(m_ana->text("strength"), u"Too weak"_s);
        m_ana->click("join");
        QVERIFY(m_ana->text("passphraseError").contains("too common"_L1));
        m_ana->fill("passphrase", Passphrase);
        QCOMPARE(m_ana->text("strength"), u"Strong"_s);
        m_ana->fill("repeatedPassphrase", u"another"_s);
        m_ana->click("join");
        QVERIFY(m_ana->text("passphraseError").contains("differ"_L1));
        QVERIFY(!m_ana->shows("joinProgress"));
    }

    void joinsWithAWrappedInviteAndShowsProgress() {
        submitJoin(*m_ana, u" <%1\r\n%2> "_s.arg(m_usedInvite.left(40), m_usedInvite.mid(40)), u"Ana "_s);
        const QSignalSpy progress(&m_ana->widget<QProgressBar>("joinProgress"), &QProgressBar::valueChanged);
        QVERIFY(m_ana->waitUntilOnline());
        QVERIFY(progress.count() > 1);
        QCOMPARE(m_ana->window().windowTitle(), u"ana – Sotto"_s);
        QVERIFY(m_ana->shows("chatListEmpty") && m_ana->shows("noChat"));
        m_ana->click("noChatAction");
        EVENTUALLY_EQUAL(m_ana->text("peopleListEmptyTitle"), u"You are the first here"_s);
    }

    void aRefusedJoinSaysWhyAndCanBeCorrected() {
        submitJoin(*m_ben, m_usedInvite, u"ben"_s);
        EVENTUALLY_EQUAL(m_ben->text("linkError"), describe({ErrorCode::InviteUsed}));
        const QString invite = m_server.invite();
        submitJoin(*m_ben, invite, u"ANA"_s);
        EVENTUALLY_EQUAL(m_ben->text("nameError"), describe({ErrorCode::NameTaken, u"ana"_s}));
        submitJoin(*m_ben, invite, u"ben"_s);
        QVERIFY(m_ben->waitUntilOnline());
    }

    void peopleCanBeSearchedAndShowPresence() {
        QVERIFY(m_cy.join(m_server.invite()));
        m_ana->click("peopleTab");
        EVENTUALLY_EQUAL(m_ana->listed("peopleList"), QStringList({u"ben"_s, u"cy"_s}));
        EVENTUALLY_EQUAL(m_ana->row("peopleList", u"ben"_s).prefix, u"online"_s);
        EVENTUALLY_EQUAL(m_ana->row("peopleList", u"cy"_s).detail, u"offline"_s);
        m_ana->fill("search", u"nobody"_s);
        EVENTUALLY_EQUAL(m_ana->text("peopleListEmptyTitle"), u"Nobody found"_s);
        m_ana->fill("search", u"BE"_s);
        EVENTUALLY_EQUAL(m_ana->listed("peopleList"), QStringList{u"ben"_s});
    }

    void aRequestWithANoteIsAccepted() {
        m_ana->choose("peopleList", u"ben"_s);
        EVENTUALLY(m_ana->shows("noMessages"));
        QCOMPARE(m_ana->flaws(), QStringList());
        m_ana->type(u"Ana from the city desk"_s);
        m_ana->press(Qt::Key_Return);
        EVENTUALLY_EQUAL(m_ana->text("contactState"), u"Waiting for ben to accept your request."_s);
        QVERIFY(!m_ana->shows("composer"));

        EVENTUALLY_EQUAL(m_ben->row("chatList", u"ana"_s).detail, u"Ana from the city desk"_s);
        QCOMPARE(m_ben->row("chatList", u"ana"_s).unread, 1);
        m_ben->choose("chatList", u"ana"_s);
        QVERIFY(m_ben->shows("decline") && m_ben->shows("block"));
        m_ben->click("accept");
        EVENTUALLY(m_ben->shows("composer") && m_ana->shows("composer"));
        EVENTUALLY_EQUAL(m_ana->lastEntry().kind, EntryKind::Accepted);
        QCOMPARE(m_ana->focus(), u"composer"_s);
        QCOMPARE(m_ana->text("chatStatus"), u"online"_s);
    }

    void textArrivesExactlyBothWays() {
        const QString question =
            u"  Grüße, 你好, مرحبا 👩🏽‍💻\n\nno\u00a0break\u2028and a space "_s;
        m_ana->send(question);
        QCOMPARE(m_ana->text("composer"), QString());
        EVENTUALLY_EQUAL(m_ben->lastEntry().text, question);
        QVERIFY(!m_ben->lastEntry().outgoing);

        const QString answer = u"नमस्ते 🎉\nΚαλημέρα"_s;
        m_ben->type(answer);
        m_ben->click("send");
        EVENTUALLY_EQUAL(m_ana->lastEntry().text, answer);
        EVENTUALLY_EQUAL(m_ben->lastEntry().delivery, DeliveryState::Delivered);
        EVENTUALLY_EQUAL(m_ben->row("chatList", u"ana"_s).deliveryIcon, u"delivered"_s);
        m_ana->attend();
        EVENTUALLY_EQUAL(m_ben->lastEntry().delivery, DeliveryState::Read);
    }

    void messagesStayUnreadUntilTheWindowIsInFront() {
        m_ben->send(u"one"_s);
        m_ben->send(u"two"_s);
        m_ana->attend();
        EVENTUALLY_EQUAL(m_ana->lastEntry().text, u"two"_s);
        EVENTUALLY_EQUAL(m_ana->row("chatList", u"ben"_s).unread, 0);
        m_ben->send(u"three"_s);
        m_ben->send(u"four"_s);
        EVENTUALLY_EQUAL(m_ana->row("chatList", u"ben"_s).unread, 2);
        QCOMPARE(m_ana->window().windowTitle(), u"(2) ana – Sotto"_s);
        m_ana->attend();
        EVENTUALLY_EQUAL(m_ana->window().windowTitle(), u"ana – Sotto"_s);
    }

    void lockingKeepsTheDraftAndHoldsMessagesAtSent() {
        m_ben->type(u"half a thought"_s);
        m_ben->press(Qt::Key_L, Qt::ControlModifier);
        EVENTUALLY(m_ben->shows("unlockScreen"));
        QVERIFY(!m_ben->window().findChild<gui::TimelineView*>());
        QCOMPARE(m_ben->window().windowTitle(), u"Sotto"_s);
        QCOMPARE(m_ben->flaws(), QStringList());
        EVENTUALLY_EQUAL(m_ana->text("chatStatus"), u"offline"_s);
        m_ana->send(u"while you were away"_s);
        EVENTUALLY_EQUAL(m_ana->lastEntry().delivery, DeliveryState::Sent);

        m_ben->press(Qt::Key_Return);
        QVERIFY(m_ben->text("unlockError").contains("Type the passphrase"_L1));
        m_ben->type(u"not the passphrase"_s);
        m_ben->press(Qt::Key_Return);
        EVENTUALLY_EQUAL(m_ben->text("unlockError"), describe({ErrorCode::WrongPassphrase}));
        m_ben->type(Passphrase);
        m_ben->press(Qt::Key_Return);
        QVERIFY(m_ben->waitUntilOnline());
        QCOMPARE(m_ben->text("composer"), u"half a thought"_s);
        EVENTUALLY_EQUAL(m_ben->lastEntry().text, u"while you were away"_s);
        m_ben->attend();
        EVENTUALLY_EQUAL(m_ana->lastEntry().delivery, DeliveryState::Read);
    }

    void bothSeeOneSafetyNumberAndCanVerifyIt() {
        m_ana->click("contactInfo");
        m_ben->click("contactInfo");
        EVENTUALLY(m_ana->shows("verify") && m_ben->shows("verify"));
        const QString number = m_ben->text("safetyNumber");
        QCOMPARE(number.simplified().split(u' ').size(), 12);
        QCOMPARE(m_ana->text("safetyNumber"), number);
        QCOMPARE(m_ana->flaws(), QStringList());

        m_ana->fill("theirNumber", QString(60, u'1'));
        m_ana->click("verify");
        EVENTUALLY_EQUAL(m_ana->text("sheetError"), describe({ErrorCode::SafetyNumberDiffers, u"ben"_s}));
        QCOMPARE(m_ana->text("trustState"), u"Not verified"_s);
        m_ana->fill("theirNumber", number);
        m_ana->click("verify");
        m_ben->click("verify");
        EVENTUALLY(m_ana->row("chatList", u"ben"_s).verified && m_ben->row("chatList", u"ana"_s).verified);
        m_ben->click("unverify");
        EVENTUALLY(!m_ben->row("chatList", u"ana"_s).verified);
        m_ana->click("closeSheet");
        m_ben->click("closeSheet");
        QCOMPARE(m_ana->text("chatStatus"), u"online · verified"_s);
    }

    void aRequestIsDeclined() {
        m_ben->press(Qt::Key_N, Qt::ControlModifier);
        m_ben->type(u"cy"_s);
        m_ben->press(Qt::Key_Return);
        m_ben->click("sendRequest");
        EVENTUALLY_EQUAL(m_ben->row("chatList", u"cy"_s).deliveryIcon, u"sent"_s);
        QVERIFY(m_cy.succeeds({u"decline"_s, u"ben"_s}));
        EVENTUALLY_EQUAL(m_ben->text("contactState"), u"cy declined your request."_s);
        m_ben->choose("chatList", u"ana"_s);

        QVERIFY(m_cy.succeeds({u"request"_s, u"ana"_s}));
        m_ana->choose("chatList", u"cy"_s);
        m_ana->click("decline");
        EVENTUALLY_EQUAL(m_ana->text("contactState"), u"You declined the request from cy."_s);
        EVENTUALLY_EQUAL(m_cy.stateOf(m_anaProfile), u"declined"_s);
    }

    void someoneIsBlockedAndUnblocked() {
        m_ana->click("block");
        EVENTUALLY_EQUAL(m_ana->row("chatList", u"cy"_s).detail, u"Blocked"_s);
        QVERIFY(m_ana->text("contactState").startsWith("You blocked cy"_L1));
        m_ana->click("unblock");
        EVENTUALLY(!m_ana->shows("unblock"));

        m_ana->choose("chatList", u"ben"_s);
        m_ana->click("contactInfo");
        m_ana->click("blockContact");
        EVENTUALLY(!m_ana->shows("composer"));
        m_ana->click("unblockContact");
        EVENTUALLY(m_ana->shows("composer"));
        m_ana->click("closeSheet");
    }

    void aMessageWrittenOfflineGoesWhenTheServerIsBack() {
        m_server.stop();
        EVENTUALLY(m_ana->shows("connectionBanner"));
        m_ana->click("retryNow");
        EVENTUALLY_EQUAL(m_ana->text("connectionBannerText"),
                         describe({ErrorCode::Unreachable, m_server.address()}));
        m_ana->send(u"written offline"_s);
        EVENTUALLY_EQUAL(m_ana->lastEntry().text, u"written offline"_s);
        QCOMPARE(m_ana->lastEntry().delivery, DeliveryState::Sending);

        QVERIFY(m_server.start());
        for (WindowDriver* driver : {m_ana.get(), m_ben.get()}) {
            if (driver->shows("retryNow"))
                driver->click("retryNow");
        }
        EVENTUALLY_EQUAL(m_ben->lastEntry().text, u"written offline"_s);
        EVENTUALLY_EQUAL(m_ana->lastEntry().delivery, DeliveryState::Delivered);
        QVERIFY(!m_ana->shows("connectionBanner"));
    }

    void theAddressChangesOnlyToTheSameServer() {
        ServerProcess other;
        QVERIFY(other.start());
        m_newAddress = std::make_unique<TcpProxy>(m_server.port());
        m_ana->click("settings");
        QCOMPARE(m_ana->flaws(), QStringList());
        m_ana->click("changeServer");
        EVENTUALLY_EQUAL(m_ana->text("address"), m_server.address());
        m_ana->fill("address", other.address());
        m_ana->click("saveAddress");
        EVENTUALLY_EQUAL(m_ana->text("addressError"), describe({ErrorCode::WrongServer, other.address()}));
        m_ana->fill("address", m_newAddress->address());
        m_ana->click("saveAddress");
        EVENTUALLY_EQUAL(m_ana->text("serverAddress"), m_newAddress->address());
        m_ana->click("closeSheet");
        m_ana->send(u"by the new address"_s);
        EVENTUALLY_EQUAL(m_ben->lastEntry().text, u"by the new address"_s);
    }

    void aChangedKeyStopsSendingUntilItIsTrusted() {
        m_ben.reset();
        const Cli newBen(u"ben"_s);
        QCOMPARE(m_server.admin({u"remove"_s, u"ben"_s}).exitCode, 0);
        QVERIFY(newBen.join(m_server.invite()));
        m_ana->send(u"for the old key only"_s);
        EVENTUALLY_EQUAL(m_ana->lastEntry().kind, EntryKind::KeyChanged);
        EVENTUALLY(m_ana->shows("trust") && !m_ana->shows("composer"));
        QVERIFY(m_ana->row("chatList", u"ben"_s).alarming && !m_ana->row("chatList", u"ben"_s).verified);
        // Someone who was typing must not trust the key by accident.
        m_ana->type(u"still typing "_s);
        m_ana->press(Qt::Key_Return);

        m_ana->window().resize(gui::theme::WindowMinSize);
        for (int size = gui::theme::DefaultTextSize; size < gui::theme::MaxTextSize; ++size)
            m_ana->press(Qt::Key_Equal, Qt::ControlModifier);
        const QWidget& trust = m_ana->widget("trust");
        EVENTUALLY(trust.y() > m_ana->widget("compareNumbers").y() &&
                   trust.width() >= trust.sizeHint().width());
        m_ana->press(Qt::Key_0, Qt::ControlModifier);
        m_ana->window().resize(gui::theme::WindowSize);
        EVENTUALLY_EQUAL(trust.y(), m_ana->widget("compareNumbers").y());

        const gui::TimelineView& timeline = m_ana->timeline();
        const int last = timeline.rowCount() - 1;
        QTest::mouseClick(timeline.viewport(), Qt::LeftButton, {},
                          m_ana->inViewport(last, timeline.row(last).buttonRect().center()));
        EVENTUALLY(m_ana->text("trustState").contains("key has changed"_L1));
        QCOMPARE(m_ana->text("safetyNumber").simplified(),
                 newBen.run({u"info"_s, u"ana"_s}).values(u"safety_number"_s).value(0));
        m_ana->click("closeSheet");

        m_ana->click("trust");
        EVENTUALLY_EQUAL(timeline.row(last - 1).entry().delivery, DeliveryState::Failed);
        m_ana->click("sendRequest");
        EVENTUALLY_EQUAL(newBen.stateOf(m_anaProfile), u"pending"_s);
        QVERIFY(newBen.succeeds({u"accept"_s, u"ana"_s}));
        m_ana->send(u"for the new key"_s);
        EVENTUALLY(m_ana->lastEntry().kind == EntryKind::Text &&
                   m_ana->lastEntry().delivery == DeliveryState::Sent);
        QCOMPARE(newBen.receive(), QStringList{u"for the new key"_s});
    }
};

QTEST_MAIN(FlowTest)
#include "flow_test.moc"
