#pragma once

#include "common/base/error.h"

#include <concepts>
#include <utility>
#include <variant>

namespace sotto {

/// A value or the reason why there is none. `Result<>` carries no value: `return {};` is success.
template <typename T = std::monostate>
class [[nodiscard]] Result {
public:
    Result()
        requires std::same_as<T, std::monostate>
    = default;
    Result(const T& value)
        requires std::copy_constructible<T>
        : m_state(std::in_place_index<0>, value) {}
    Result(T&& value) : m_state(std::in_place_index<0>, std::move(value)) {}
    Result(Error error) : m_state(std::in_place_index<1>, std::move(error)) {}
    Result(ErrorCode code) : Result(Error{code, {}}) {}

    explicit operator bool() const { return m_state.index() == 0; }
    bool is(ErrorCode code) const { return !*this && error().code == code; }
    const Error& error() const { return std::get<1>(m_state); }

    T& operator*() & { return std::get<0>(m_state); }
    const T& operator*() const& { return std::get<0>(m_state); }
    T&& operator*() && { return std::get<0>(std::move(m_state)); }
    T* operator->() { return &**this; }
    const T* operator->() const { return &**this; }

private:
    std::variant<T, Error> m_state;
};

} // namespace sotto
