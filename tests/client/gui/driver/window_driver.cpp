#include "tests/client/gui/driver/window_driver.h"

#include "client/gui/features/chat/composer.h"

#include <QAbstractItemModelTester>
#include <QAccessible>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QWindow>

namespace sotto::test {
namespace {

void require(const std::function<bool()>& condition, const char* what) {
    if (!QTest::qWaitFor(condition, PatienceMs))
        qFatal("Gave up waiting for %s", what);
}

} // namespace

WindowDriver::WindowDriver(const QString& profile, const QString& passphrase,
                           const platform::Desktop& desktop)
    : m_crypto(*crypto::Provider::create()),
      m_window({m_crypto, m_clock}, desktop, {profile, {}, passphrase}) {
    // The system's own file dialogs have no widgets to work.
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    m_window.show();
    activate();
}

void WindowDriver::activate() {
    require(
        [this] {
            m_window.activateWindow();
            return QApplication::activeWindow() == &m_window;
        },
        "the window to become active");
}

void WindowDriver::attend() {
    activate();
    for (const int x : {20, 40})
        QTest::mouseMove(m_window.windowHandle(), {x, 3});
}

bool WindowDriver::waitUntilOnline() {
    if (!QTest::qWaitFor([this] { return text("connectionState") == "Online"_L1; }, PatienceMs))
        return false;
    for (auto* model : m_window.findChildren<QAbstractItemModel*>())
        new QAbstractItemModelTester(model, model);
    return true;
}

QWidget* WindowDriver::findVisible(const char* name) const {
    const auto candidates = m_window.findChildren<QWidget*>(QLatin1StringView(name));
    // The last is in the topmost dialog.
    const auto found = std::find_if(candidates.rbegin(), candidates.rend(), std::mem_fn(&QWidget::isVisible));
    return found == candidates.rend() ? nullptr : *found;
}

QWidget& WindowDriver::waitFor(const char* name) const {
    require([&] { return shows(name); }, name);
    return *findVisible(name);
}

QString WindowDriver::text(const char* name) const {
    const QWidget* found = findVisible(name);
    if (const auto* composer = qobject_cast<const gui::Composer*>(found))
        return composer->text();
    return found ? found->property("text").toString() : QString();
}

QString WindowDriver::focus() const {
    return m_window.focusWidget() ? m_window.focusWidget()->objectName() : QString();
}

void WindowDriver::click(const char* name) {
    QWidget& target = waitFor(name);
    QTest::mouseClick(&target, Qt::LeftButton, {}, {12, target.height() / 2});
}

void WindowDriver::fill(const char* name, const QString& text) {
    auto& field = widget<QLineEdit>(name);
    field.setFocus();
    field.selectAll();
    field.insert(text);
}

void WindowDriver::type(const QString& text) {
    activate();
    for (const char32_t character : text.toUcs4()) {
        if (character == U'\n') {
            press(Qt::Key_Return, Qt::ShiftModifier);
        } else if (character >= U' ' && character <= U'~') {
            QTest::keyClick(m_window.windowHandle(), static_cast<char>(character));
        } else {
            QInputMethodEvent commit;
            commit.setCommitString(QString::fromUcs4(&character, 1));
            QApplication::sendEvent(m_window.focusWidget(), &commit);
        }
    }
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    activate();
    QTest::keyClick(m_window.windowHandle(), key, modifiers);
}

void WindowDriver::send(const QString& text) {
    widget("composer").setFocus();
    type(text);
    press(Qt::Key_Return);
}

QStringList WindowDriver::listed(const char* list) const {
    const QAbstractItemModel* model = m_window.findChild<QListView*>(QLatin1StringView(list))->model();
    QStringList names;
    for (int row = 0; row < model->rowCount(); ++row)
        names << model->index(row, 0).data().toString();
    return names;
}

QModelIndex WindowDriver::indexOf(const char* list, const QString& name) const {
    const auto row = static_cast<int>(listed(list).indexOf(name));
    return m_window.findChild<QListView*>(QLatin1StringView(list))->model()->index(row, 0);
}

gui::ListRow WindowDriver::row(const char* list, const QString& name) const {
    return indexOf(list, name).data(gui::ListRow::Role).value<gui::ListRow>();
}

void WindowDriver::choose(const char* list, const QString& name) {
    activate();
    require([&] { return shows(list) && listed(list).contains(name); }, qPrintable(name));
    auto& view = widget<QListView>(list);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(indexOf(list, name)).center());
}

core::Entry WindowDriver::lastEntry() const {
    const int rows = timeline().rowCount();
    return rows == 0 ? core::Entry() : timeline().row(rows - 1).entry();
}

QStringList WindowDriver::visibleTexts() const {
    const gui::TimelineView& view = timeline();
    QStringList texts;
    for (int row = 0; row < view.rowCount(); ++row) {
        if (view.rowRect(row).intersects(view.viewport()->rect()))
            texts << view.row(row).entry().text;
    }
    return texts;
}

QPoint WindowDriver::inViewport(int row, QPoint point) const {
    return timeline().rowRect(row).topLeft() + point;
}

int WindowDriver::indexOfRow(const QString& text) const {
    int index = timeline().rowCount() - 1;
    while (index >= 0 && timeline().row(index).entry().text != text)
        --index;
    return index;
}

const gui::TimelineRow& WindowDriver::rowWith(const QString& text) const {
    require([&] { return hasRow(text); }, qPrintable(text));
    return timeline().row(indexOfRow(text));
}

QPoint WindowDriver::pointOf(const QString& text, gui::Bubble::Part part) const {
    const QPoint inRow = rowWith(text).rectOf(part).center();
    return inViewport(indexOfRow(text), inRow);
}

void WindowDriver::clickPart(const QString& text, gui::Bubble::Part part) {
    QTest::mouseClick(timeline().viewport(), Qt::LeftButton, {}, pointOf(text, part));
}

void WindowDriver::openMenuOf(const QString& text) {
    const QPoint point = pointOf(text, gui::Bubble::Part::Text);
    QContextMenuEvent rightClick(QContextMenuEvent::Mouse, point, timeline().viewport()->mapToGlobal(point));
    QApplication::sendEvent(timeline().viewport(), &rightClick);
}

QStringList WindowDriver::menuItems() {
    QStringList items;
    for (const QAction* action : QApplication::activePopupWidget()->actions())
        items << action->text();
    return items;
}

void WindowDriver::chooseFromMenu(const QStringList& path) {
    for (const QString& item : path) {
        require([&] { return QApplication::activePopupWidget() && menuItems().contains(item); },
                qPrintable(item));
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        menu->setActiveAction(menu->actions().at(menuItems().indexOf(item)));
        if (QApplication::activePopupWidget() == menu)
            QTest::keyClick(menu, Qt::Key_Return);
    }
}

void WindowDriver::choosePath(const QString& path) {
    auto& dialog = widget<QFileDialog>("fileDialog");
    fill("fileNameEdit", path);
    static_cast<QDialog&>(dialog).accept();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

void WindowDriver::chooseItem(const char* list, const QString& start) {
    auto& view = widget<QListWidget>(list);
    require([&] { return !view.findItems(start, Qt::MatchStartsWith).isEmpty(); }, qPrintable(start));
    const QRect item = view.visualItemRect(view.findItems(start, Qt::MatchStartsWith).front());
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, item.center());
}

QStringList WindowDriver::flaws() const {
    QStringList flaws;
    for (QWidget* widget : m_window.findChildren<QWidget*>()) {
        if (const auto* label = qobject_cast<QLabel*>(widget); label && label->textFormat() != Qt::PlainText)
            flaws << u"reads markup: "_s + label->text();
        const bool isControl = widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0;
        if (isControl && QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
            flaws << u"has no name: %1 %2"_s.arg(QLatin1StringView(widget->metaObject()->className()),
                                                 widget->objectName());
    }
    return flaws;
}

} // namespace sotto::test
