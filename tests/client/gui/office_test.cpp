// Acting on messages, files, groups and search, in two windows. Ana and Ben are contacts; Cy is neither's.

#include "client/gui/state/entry_wording.h"
#include "tests/client/gui/driver/window_driver.h"
#include "tests/support/server_process.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QDesktopServices>
#include <QLabel>
#include <QMimeData>

using namespace sotto;
using namespace sotto::test;
using core::EntryKind;
using gui::Bubble;

class OfficeTest : public QObject {
    Q_OBJECT

    QString savePicture(const QString& name, const QColor& color) const {
        QImage picture(400, 200, QImage::Format_RGB32);
        picture.fill(color);
        return picture.save(m_folder.filePath(name), "png") ? m_folder.filePath(name) : QString();
    }

    static QColor colorInPicture(WindowDriver& driver, const QString& name) {
        const QPoint inRow = driver.rowWith(name).rectOf(Bubble::Part::Picture).topLeft() + QPoint(20, 20);
        const QPoint point = driver.inViewport(driver.timeline().rowCount() - 1, inRow);
        return driver.timeline().viewport()->grab().toImage().pixelColor(point);
    }

    static QString lastEvent(const WindowDriver& driver) {
        return gui::EntryWording::event(driver.lastEntry());
    }

    ServerProcess m_server;
    Cli m_anaProfile{u"ana"_s};
    Cli m_benProfile{u"ben"_s};
    Cli m_cy{u"cy"_s};
    QTemporaryDir m_folder;
    std::unique_ptr<WindowDriver> m_ana;
    std::unique_ptr<WindowDriver> m_ben;
    QString m_group;
    QUrl m_opened;

public Q_SLOTS:
    void noteOpened(const QUrl& url) { m_opened = url; }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(m_server.start());
        for (const Cli* person : {&m_anaProfile, &m_benProfile, &m_cy})
            QVERIFY(person->join(m_server.invite()));
        QVERIFY(m_anaProfile.befriend(m_benProfile));
        m_ana = std::make_unique<WindowDriver>(m_anaProfile.profilePath());
        m_ben = std::make_unique<WindowDriver>(m_benProfile.profilePath());
        QVERIFY(m_ana->waitUntilOnline() && m_ben->waitUntilOnline());
        m_ana->choose("chatList", u"ben"_s);
        m_ben->choose("chatList", u"ana"_s);
    }

    void cleanupTestCase() {
        m_ana.reset();
        m_ben.reset();
    }

    void typingShowsUntilTheMessageComes() {
        EVENTUALLY_EQUAL(m_ben->text("chatStatus"), u"online"_s);
        m_ana->type(u"Meet at nine"_s);
        EVENTUALLY_EQUAL(m_ben->text("chatStatus"), u"typing…"_s);
        m_ana->press(Qt::Key_Return);
        EVENTUALLY(m_ben->hasRow(u"Meet at nine"_s));
        QCOMPARE(m_ben->text("chatStatus"), u"online"_s);
    }

    void aReplyQuotesAndJumpsToItsSource() {
        m_ben->openMenuOf(u"Meet at nine"_s);
        QCOMPARE(WindowDriver::menuItems(), QStringList({u"Copy text"_s, u"Reply"_s, u"React"_s, u"Pin"_s,
                                                         u"Forward…"_s, u"Select"_s, u"Delete for me…"_s}));
        WindowDriver::chooseFromMenu({u"Reply"_s});
        QCOMPARE(m_ben->text("composeSubject"), u"Meet at nine"_s);
        m_ben->send(u"Where?"_s);
        QVERIFY(!m_ben->shows("composeSubject"));
        m_ana->clickPart(u"Where?"_s, Bubble::Part::Quote);
        QCOMPARE(m_ana->timeline().row(m_ana->timeline().currentRow()).entry().text, u"Meet at nine"_s);
    }

    void aDoubleClickBesideAMessageRepliesToIt() {
        const QPoint beside =
            m_ana->inViewport(m_ana->timeline().rowCount() - 1,
                              m_ana->rowWith(u"Where?"_s).bubbleRect().topRight() + QPoint(40, 5));
        QTest::mouseDClick(m_ana->timeline().viewport(), Qt::LeftButton, {}, beside);
        QCOMPARE(m_ana->text("composeSubject"), u"Where?"_s);
        m_ana->click("cancelCompose");
        m_ana->timeline().setFocus();
        m_ana->press(Qt::Key_End);
        m_ana->press(Qt::Key_Up);
        m_ana->press(Qt::Key_Up);
        m_ana->press(Qt::Key_R, Qt::ControlModifier);
        QCOMPARE(m_ana->text("composeSubject"), u"Meet at nine"_s);
        m_ana->click("cancelCompose");
    }

    void upEditsTheLastMessageAndEscapeCancels() {
        m_ana->widget("composer").setFocus();
        m_ana->press(Qt::Key_Up);
        QCOMPARE(m_ana->text("composer"), u"Meet at nine"_s);
        m_ana->press(Qt::Key_Escape);
        QCOMPARE(m_ana->text("composer"), QString());
        m_ana->press(Qt::Key_Up);
        m_ana->send(u" thirty"_s);
        QVERIFY(m_ben->rowWith(u"Meet at nine thirty"_s).entry().edited);
        QCOMPARE(m_ben->rowWith(u"Where?"_s).entry().quote.value_or(core::Quote()).text,
                 u"Meet at nine thirty"_s);
        EVENTUALLY_EQUAL(m_ana->text("composer"), QString());
    }

    void reactionsAddUpAndCanBeTakenBack() {
        const auto people = [this] { return m_ben->rowWith(u"Where?"_s).entry().reactions.size(); };
        m_ana->openMenuOf(u"Where?"_s);
        WindowDriver::chooseFromMenu({u"React"_s, u"👍"_s});
        EVENTUALLY_EQUAL(people(), 1);
        m_ben->clickPart(u"Where?"_s, Bubble::Part::Reaction);
        EVENTUALLY_EQUAL(people(), 2);
        QCOMPARE(m_ben->rowWith(u"Where?"_s).bubble()->chips().size(), 1);
        m_ben->clickPart(u"Where?"_s, Bubble::Part::Reaction);
        EVENTUALLY_EQUAL(people(), 1);
    }

    void anEmojiIsFoundByName() {
        m_ana->press(Qt::Key_E, Qt::ControlModifier);
        EVENTUALLY(m_ana->shows("emojiSheet"));
        QCOMPARE(m_ana->flaws(), QStringList());
        m_ana->type(u"Party Pop"_s);
        m_ana->press(Qt::Key_Return);
        m_ana->press(Qt::Key_Return);
        EVENTUALLY(m_ben->hasRow(u"🎉"_s));
    }

    void aDeletedMessageLeavesNoQuoteAndNoPendingReply() {
        m_ben->openMenuOf(u"Meet at nine thirty"_s);
        WindowDriver::chooseFromMenu({u"Reply"_s});
        m_ana->openMenuOf(u"Meet at nine thirty"_s);
        WindowDriver::chooseFromMenu({u"Delete for everyone…"_s});
        m_ana->click("confirm");
        EVENTUALLY(!m_ben->hasRow(u"Meet at nine thirty"_s));
        QCOMPARE(m_ben->rowWith(u"Where?"_s).entry().quote.value_or(core::Quote()).text, QString());
        QVERIFY(!m_ben->shows("composeSubject"));
    }

    void anAttachedPictureIsPreviewedViewedAndSaved() {
        // Windows has no names with markup.
        const QString name = (OnWindows ? QString() : u"<b>"_s) + "harbour & co.png"_L1;
        const QString path = savePicture(name, Qt::red);
        m_ana->click("attach");
        m_ana->choosePath(path);
        QVERIFY(m_ana->shows("originals") && !m_ana->shows("uncleaned"));
        QCOMPARE(m_ana->flaws(), QStringList());
        m_ana->click("confirm");
        EVENTUALLY_EQUAL(colorInPicture(*m_ben, name), QColor(Qt::red));
        QVERIFY(!m_ana->shows("transfers"));

        m_ben->clickPart(name, Bubble::Part::Picture);
        QWidget& picture = m_ben->widget("picture");
        EVENTUALLY_EQUAL(picture.grab().toImage().pixelColor(picture.rect().center()), QColor(Qt::red));
        QCOMPARE(m_ben->flaws(), QStringList());
        const QTemporaryDir downloads;
        m_ben->click("savePicture");
        m_ben->choosePath(downloads.path());
        EVENTUALLY(m_ben->text("transferState").startsWith(u"Saved as "_s + downloads.path()));
        QCOMPARE(contentsOf(downloads.path()), contentsOf(m_folder.path()));
        QDesktopServices::setUrlHandler(u"file"_s, this, "noteOpened");
        m_ben->click("openFolder");
        QDesktopServices::unsetUrlHandler(u"file"_s);
        QCOMPARE(m_opened.toLocalFile(), downloads.path() + u'/');
        m_ben->click("cancelTransfer");
        QVERIFY(!m_ben->shows("transfers"));
    }

    void aPasteOrADropIsSentOnlyOnceItIsConfirmed() {
        QGuiApplication::clipboard()->setImage(QImage(savePicture(u"blue.png"_s, Qt::blue)));
        m_ana->widget("composer").setFocus();
        m_ana->press(Qt::Key_V, Qt::ControlModifier);
        m_ana->click("confirm");
        EVENTUALLY_EQUAL(colorInPicture(*m_ben, u"picture.png"_s), QColor(Qt::blue));

        QMimeData files;
        files.setUrls({QUrl::fromLocalFile(m_folder.filePath(u"blue.png"_s))});
        QDragEnterEvent enter({20, 20}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QDropEvent drop({20, 20}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QApplication::sendEvent(m_ana->timeline().parentWidget(), &enter);
        QApplication::sendEvent(m_ana->timeline().parentWidget(), &drop);
        QCOMPARE(m_ana->text("question"), u"Send blue.png to ben?"_s);
        m_ana->click("cancel");
        m_ana->send(u"nothing more"_s);
        EVENTUALLY(m_ben->hasRow(u"nothing more"_s));
        QVERIFY(!m_ben->hasRow(u"blue.png"_s));
    }

    void anOriginalLeavesOnlyByChoice() {
        QImage logo(400, 200, QImage::Format_ARGB32);
        logo.fill(Qt::transparent);
        logo.setText(u"Author"_s, u"a source"_s);
        const auto attach = [this](const QString& name) {
            m_ana->click("attach");
            m_ana->choosePath(m_folder.filePath(name));
        };
        const auto sizeOf = [this](const QString& name) {
            const auto& file = m_ben->rowWith(name).entry().file;
            return file ? file->size : 0;
        };
        for (const QString& name : {u"cleaned.png"_s, u"whole.png"_s, u"torn.png"_s})
            QVERIFY(logo.save(m_folder.filePath(name)));
        const qint64 whole = QFileInfo(m_folder.filePath(u"whole.png"_s)).size();
        QVERIFY(QFile::resize(m_folder.filePath(u"torn.png"_s), whole - 20));

        attach(u"cleaned.png"_s);
        m_ana->click("confirm");
        EVENTUALLY_EQUAL(colorInPicture(*m_ben, u"cleaned.png"_s), QColor(Qt::white));
        QVERIFY(sizeOf(u"cleaned.png"_s) < whole);
        attach(u"whole.png"_s);
        m_ana->click("originals");
        m_ana->click("confirm");
        EVENTUALLY_EQUAL(sizeOf(u"whole.png"_s), whole);
        attach(u"torn.png"_s);
        m_ana->click("confirm");
        EVENTUALLY(m_ana->shows("question") && m_ana->text("question").contains("cannot be removed"_L1));
        m_ana->click("confirm");
        EVENTUALLY_EQUAL(sizeOf(u"torn.png"_s), whole - 20);
    }

    void anUploadWaitsWhileOfflineAndCanBeCancelled() {
        m_server.stop();
        m_ana->click("attach");
        m_ana->choosePath(m_folder.filePath(u"blue.png"_s));
        m_ana->click("confirm");
        EVENTUALLY_EQUAL(m_ana->text("transferName"), u"blue.png"_s);
        m_ana->click("cancelTransfer");
        EVENTUALLY(!m_ana->shows("transfers"));
        QVERIFY(m_server.start());
        for (WindowDriver* driver : {m_ana.get(), m_ben.get()}) {
            if (driver->shows("retryNow"))
                driver->click("retryNow");
            EVENTUALLY_EQUAL(driver->text("connectionState"), u"Online"_s);
        }
    }

    void aDisplayNameAndPictureReachContactsAsPlainText() {
        m_ana->click("settings");
        m_ana->click("profileSettings");
        m_ana->click("choosePicture");
        m_ana->choosePath(savePicture(u"me.png"_s, Qt::green));
        m_ana->fill("displayName", u"<h1>Ana</h1> & \"co\"\u202e"_s);
        m_ana->click("saveProfile");
        EVENTUALLY_EQUAL(m_ben->text("chatName"), u"<h1>Ana</h1> & \"co\""_s);
        QVERIFY(m_ben->text("chatStatus").startsWith("@ana"_L1));
        EVENTUALLY_EQUAL(m_ben->widget("chatList").grab().toImage().pixelColor(30, 30), QColor(Qt::green));

        m_ana->click("closeSheet");
    }

    void aGroupIsMadeAndEveryoneWritesInIt() {
        m_ana->click("newGroup");
        m_ana->fill("groupTitle", u"<i>City</i> desk"_s);
        m_ana->click("submitPeople");
        QVERIFY(m_ana->text("pickError").startsWith("Nobody is chosen"_L1));
        m_ana->fill("pickSearch", u"be"_s);
        m_ana->press(Qt::Key_Return);
        QCOMPARE(m_ana->flaws(), QStringList());
        m_ana->click("submitPeople");
        EVENTUALLY_EQUAL(m_ana->text("chatName"), u"<i>City</i> desk"_s);
        EVENTUALLY_EQUAL(m_ben->listed("chatList").size(), 2);
        m_group = m_ben->listed("chatList").front();

        m_ana->type(u"Over to @b"_s);
        m_ana->press(Qt::Key_Tab);
        QCOMPARE(m_ana->text("composer"), u"Over to @ben "_s);
        for (int presses = 0; presses < 2; ++presses)
            m_ana->press(Qt::Key_Backspace);
        m_ana->press(Qt::Key_Return);
        m_ana->press(Qt::Key_Return);
        m_ben->choose("chatList", m_group);
        QCOMPARE(m_ben->rowWith(u"Over to @ben "_s).placement().sender, u"ana (<h1>Ana</h1> & \"co\")"_s);
        QCOMPARE(m_ben->text("chatStatus"), u"2 members"_s);
        const QPoint avatar = m_ben->inViewport(m_ben->timeline().rowCount() - 1,
                                                m_ben->rowWith(u"Over to @ben "_s).avatarRect().center());
        EVENTUALLY_EQUAL(m_ben->timeline().viewport()->grab().toImage().pixelColor(avatar),
                         QColor(Qt::green));
    }

    void aStrangersPictureInAGroupIsNotDecoded() {
        m_ana->click("contactInfo");
        m_ana->click("addPeople");
        m_ana->chooseItem("pickList", u"cy"_s);
        m_ana->click("submitPeople");
        EVENTUALLY_EQUAL(lastEvent(*m_ben), u"ana added cy"_s);
        QVERIFY(m_cy.succeeds({u"group"_s, u"accept"_s, m_group}));
        QVERIFY(m_cy.succeeds({u"send-file"_s, m_group, m_folder.filePath(u"me.png"_s)}));
        QVERIFY(m_ben->rowWith(u"me.png"_s).rectOf(Bubble::Part::Picture).isNull());
    }

    void aGroupsMarkCountsAndNamesItsReaders() {
        m_ben->send(u"who has this?"_s);
        EVENTUALLY_EQUAL(gui::EntryWording::progress(m_ben->rowWith(u"who has this?"_s).entry()),
                         u"Delivered to 1 of 2"_s);
        m_ben->clickPart(u"who has this?"_s, Bubble::Part::Status);
        EVENTUALLY_EQUAL(m_ben->text("readersSummary"), u"Delivered to 1 of 2"_s);
        QVERIFY(m_cy.succeeds({u"receive"_s}) && m_cy.succeeds({u"read"_s, m_group}));
        EVENTUALLY_EQUAL(m_ben->text("readersSummary"), u"Read by 1 of 2 · Delivered to 2 of 2"_s);
        QCOMPARE(m_ben->widget<QListWidget>("readers").item(0)->text(), u"cy · Read"_s);
        QCOMPARE(m_ben->flaws(), QStringList());
        m_ben->click("closeSheet");
    }

    void anAdminRenamesPromotesAndRemoves() {
        m_ben->click("contactInfo");
        QVERIFY(!m_ben->shows("addPeople"));
        m_ana->fill("title", u"Metro"_s);
        m_ana->click("renameGroup");
        EVENTUALLY_EQUAL(m_ben->text("chatName"), u"Metro"_s);
        m_ana->chooseItem("members", u"ben"_s);
        m_ana->click("toggleAdmin");
        EVENTUALLY(m_ben->shows("addPeople"));
        m_ben->chooseItem("members", u"cy"_s);
        m_ben->click("removeMember");
        m_ben->click("confirm");
        EVENTUALLY_EQUAL(lastEvent(*m_ana), u"ben removed cy"_s);

        m_ben->click("leaveGroup");
        m_ben->click("confirm");
        EVENTUALLY_EQUAL(m_ben->text("groupState"), u"You are not in this group any more."_s);
        EVENTUALLY_EQUAL(m_ana->text("chatStatus"), u"1 member"_s);
        m_ana->click("closeSheet");
        m_ben->click("closeSheet");
    }

    void aStrangersGroupAsksFirst() {
        const QString tips =
            m_cy.run({u"group"_s, u"create"_s, u"Tips"_s, u"ana"_s}).values(u"id"_s).value(0);
        QVERIFY(m_cy.succeeds({u"send"_s, tips, u"a tip"_s}));
        m_ana->choose("chatList", tips);
        QCOMPARE(m_ana->row("chatList", tips).prefix, u"Invitation"_s);
        QVERIFY(!m_ana->shows("composer"));
        m_ana->click("joinGroup");
        EVENTUALLY(m_ana->hasRow(u"a tip"_s) && m_ana->shows("composer"));
        m_ana->attend();
        EVENTUALLY_EQUAL(m_ana->row("chatList", tips).unread, 0);
    }

    void aChatIsFoundWithoutItsAccents() {
        const QString group =
            m_cy.run({u"group"_s, u"create"_s, u"Équipe Zürich"_s, u"ben"_s}).values(u"id"_s).value(0);
        m_ben->fill("search", u"equipe zur"_s);
        EVENTUALLY_EQUAL(m_ben->listed("chatList"), QStringList{group});
        m_ben->fill("search", {});
    }

    void chatsArePinnedAndArchived() {
        m_ana->choose("chatList", u"ben"_s);
        m_ana->click("chatOptions");
        WindowDriver::chooseFromMenu({u"Pin"_s});
        EVENTUALLY_EQUAL(m_ana->listed("chatList").front(), u"ben"_s);
        m_ana->click("chatOptions");
        WindowDriver::chooseFromMenu({u"Archive"_s});
        EVENTUALLY(!m_ana->listed("chatList").contains("ben"_L1));
        m_ana->click("archiveTab");
        QCOMPARE(m_ana->listed("chatList"), QStringList{u"ben"_s});
        m_ana->click("chatOptions");
        WindowDriver::chooseFromMenu({u"Unarchive"_s});
        EVENTUALLY_EQUAL(m_ana->listed("chatList").size(), 3);
    }

    void aHitOpensInContextFarBackInAnotherChat() {
        const QString tips = m_ana->listed("chatList").at(1);
        QVERIFY(m_cy.succeeds({u"send"_s, tips, u"--lines"_s},
                              "At the CAFÉ Müller\n"_ba + "filler\n"_ba.repeated(300)));
        EVENTUALLY_EQUAL(m_ana->row("chatList", tips).unread, 301);
        m_ana->press(Qt::Key_F, Qt::ControlModifier);
        const QAbstractItemModelTester tester(m_ana->window().findChild<QListView*>(u"hits"_s)->model());
        m_ana->type(u"fe mull"_s);
        EVENTUALLY_EQUAL(m_ana->text("hitsEmptyTitle"), u"Nothing found"_s);
        m_ana->click("searchEverywhere");
        EVENTUALLY_EQUAL(m_ana->listed("hits"), QStringList{tips});
        QCOMPARE(m_ana->row("hits", tips).detail, u"At the CAFÉ Müller"_s);
        m_ana->press(Qt::Key_Return);
        EVENTUALLY(m_ana->visibleTexts().contains(u"At the CAFÉ Müller"_s));
        QCOMPARE(m_ana->timeline().row(m_ana->timeline().currentRow()).entry().text, u"At the CAFÉ Müller"_s);
        QCOMPARE(m_ana->text("chatName"), u"Tips"_s);

        m_ana->click("chatOptions");
        WindowDriver::chooseFromMenu({u"Mark as read"_s});
        EVENTUALLY_EQUAL(m_ana->row("chatList", tips).unread, 0);
    }

    void aVanishedTextLeavesTimelinePreviewAndSearch() {
        m_ana->choose("chatList", u"ben"_s);
        m_ana->click("chatOptions");
        WindowDriver::chooseFromMenu({u"Disappearing messages"_s, u"5 minutes"_s});
        EVENTUALLY_EQUAL(lastEvent(*m_ana), u"ana set messages to disappear after 5 minutes"_s);
        m_ben.reset();
        QVERIFY(m_benProfile.succeeds({u"timer"_s, u"ana"_s, u"2s"_s}));

        // Its timer starts only when it is read, which it is not while another window is in front.
        QWidget other;
        m_ana->press(Qt::Key_F, Qt::ControlModifier);
        other.show();
        other.activateWindow();
        EVENTUALLY(!m_ana->window().isActiveWindow());
        QVERIFY(m_benProfile.send(m_anaProfile, u"burn this"_s));
        EVENTUALLY(m_ana->hasRow(u"burn this"_s));
        m_ana->fill("query", u"burn"_s);
        EVENTUALLY_EQUAL(m_ana->listed("hits").size(), 1);
        const qint64 row = m_ana->rowWith(u"burn this"_s).entry().row;
        m_ana->press(Qt::Key_Return);
        EVENTUALLY(!m_ana->window().findChild<gui::TimelineModel*>()->isUnread(row));
        m_ana->press(Qt::Key_F, Qt::ControlModifier);
        m_ana->fill("query", u"burn"_s);
        EVENTUALLY_EQUAL(m_ana->listed("hits").size(), 1);
        EVENTUALLY(!m_ana->hasRow(u"burn this"_s));
        QCOMPARE(m_ana->listed("hits"), QStringList());
        EVENTUALLY(m_ana->row("chatList", u"ben"_s).detail.contains("disappear"_L1));

        // Ben's copy ran out while his profile was closed.
        m_ben = std::make_unique<WindowDriver>(m_benProfile.profilePath());
        m_ben->widget("chatList");
        QVERIFY(m_ben->row("chatList", u"ana"_s).detail.contains("disappear"_L1));
        m_ben->choose("chatList", u"ana"_s);
        EVENTUALLY_EQUAL(m_ben->lastEntry().kind, EntryKind::TimerSet);
    }

    void theOwnerKeepsTheTimerHandsOverAndAMemberCarriesOn() {
        m_ana->press(Qt::Key_Escape);
        const QString id = m_cy.run({u"group"_s, u"create"_s, u"Relay"_s, u"ana"_s}).values(u"id"_s).value(0);
        QVERIFY(m_cy.succeeds({u"group"_s, u"owner"_s, id, u"ana"_s}));
        m_ana->choose("chatList", id);
        m_ana->click("joinGroup");
        EVENTUALLY_EQUAL(lastEvent(*m_ana), u"cy handed the group to ana"_s);
        m_ana->click("contactInfo");
        QVERIFY(!m_ana->shows("carryOn"));
        m_ana->click("timerForAdmins");
        EVENTUALLY_EQUAL(lastEvent(*m_ana), u"ana kept the timer to admins"_s);
        m_ana->widget<QListWidget>("members").setCurrentRow(0);
        QCOMPARE(m_ana->flaws(), QStringList());
        m_ana->click("handOver");
        m_ana->click("confirm");
        EVENTUALLY_EQUAL(m_ana->widget<QListWidget>("members").item(0)->text(), u"cy · owner"_s);
        QVERIFY(!m_ana->shows("handOver") && !m_ana->widget<QPushButton>("removeMember").isEnabled());

        m_ana->click("carryOn");
        m_ana->click("confirm");
        EVENTUALLY(lastEvent(*m_ana).contains("created the group"_L1));
        QCOMPARE(m_ana->text("chatName"), u"Relay"_s);
        EVENTUALLY(m_cy.run({u"group"_s, u"list"_s}).values(u"title"_s).count("Relay"_L1) == 2);
    }
};

QTEST_MAIN(OfficeTest)
#include "office_test.moc"
