#pragma once

#include <QTextEdit>

namespace sotto::gui {

/// The field in which a message is written. It grows with its text. Enter submits and Shift+Enter breaks
/// the line, but an input method that is composing goes first.
class Composer : public QTextEdit {
    Q_OBJECT

public:
    Composer();

    /// Exactly as typed: toPlainText() would turn no-break spaces into ordinary ones.
    QString text() const;
    /// Replaces the text and puts the cursor after it.
    void load(const QString& text);

Q_SIGNALS:
    void submitted();
    /// With this paste, the message would be over the limit.
    void overflowed(const QString& pasted);
    /// Files or a picture were pasted or dropped. `data` lasts only as long as the signal.
    void filesOffered(const QMimeData* data);
    /// Up was pressed with nothing typed.
    void lastEditRequested();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void inputMethodEvent(QInputMethodEvent* event) override;
    bool canInsertFromMimeData(const QMimeData* source) const override;
    void insertFromMimeData(const QMimeData* source) override;
    void changeEvent(QEvent* event) override;

private:
    QString preedit() const;
    void chooseWrapping(const QString& text);
    void fitHeight();

    bool m_submitAfterCommit = false;
};

} // namespace sotto::gui
