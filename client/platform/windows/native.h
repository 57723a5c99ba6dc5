#pragma once

#include "client/platform/handle.h"

#include <QString>

#include <windows.h>

#include <bit>
#include <memory>
#include <string>

namespace sotto::platform {

inline HANDLE toNative(Handle handle) {
    return std::bit_cast<HANDLE>(handle);
}

inline Handle fromNative(HANDLE handle) {
    return handle == nullptr ? -1 : reinterpret_cast<Handle>(handle);
}

struct HandleCloser {
    void operator()(HANDLE handle) const { ::CloseHandle(handle); }
};
using OwnedHandle = std::unique_ptr<void, HandleCloser>;

/// Absolute, and in the form that has no limit of 260 characters.
std::wstring nativePath(const QString& path);

/// As on Unix, others may read, write, rename and remove it meanwhile.
Handle openShared(const QString& path, DWORD access, DWORD creation, DWORD flags = FILE_ATTRIBUTE_NORMAL);

/// For an object of the system that stands for this open folder, by whichever path it was reached.
QString nameForFolder(Handle folder);

/// The security identifier of the user who runs `process`, as text, or nothing if that is not to be had.
QString userOf(HANDLE process);

} // namespace sotto::platform
