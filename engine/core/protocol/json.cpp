#include "engine/core/protocol/json.hpp"

#include "engine/core/plan/parse.hpp"
#include "engine/core/protocol/checks.hpp"
#include "engine/core/protocol/fields.hpp"
#include "engine/core/protocol/json_text.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/types/emulated.hpp"
#include "engine/core/types/input_error.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace splitpoint {
namespace {

template <class T>
concept Sequence = std::same_as<T, std::vector<typename T::value_type>>;
template <class T>
concept ByPrecision = std::same_as<T, std::map<Precision, typename T::mapped_type>>;

class FieldWriter {
public:
    template <class T>
    static Json write(const T& value) {
        if constexpr (std::is_enum_v<T>) {
            return std::string(name_of(value));
        } else if constexpr (std::is_arithmetic_v<T> || std::same_as<T, std::string>) {
            return value;
        } else if constexpr (std::same_as<T, Scalar>) {
            return value.imaginary == 0 ? Json(value.real) : Json(spell_scalar(value));
        } else if constexpr (Sequence<T>) {
            Json array = Json::array();
            for (const auto& item : value) {
                array.push_back(write(item));
            }
            return array;
        } else {
            FieldWriter writer;
            if constexpr (ByPrecision<T>) {
                for (const auto& [precision, item] : value) {
                    writer(name_of(precision), item);
                }
            } else {
                protocol::fields(writer, const_cast<T&>(value));
            }
            if constexpr (std::same_as<T, Point>) {
                writer.tell_what_ran(value);
            }
            return writer.take();
        }
    }

    template <class T>
    void operator()(std::string_view key, const T& member) {
        members_.emplace_back(key, write(member));
    }

    template <class T>
    void operator()(std::string_view key, const std::optional<T>& member) {
        if (member) {
            (*this)(key, *member);
        }
    }

    template <class T>
    void flat(std::string_view /*key*/, std::optional<T>& member) {
        if (member) {
            protocol::fields(*this, *member);
        }
    }

    void option(const WorkloadOption& option, const Plan& plan) {
        if (!option.is_late || option.value_in(plan) != option.usual) {
            std::visit([&](const auto& value) { (*this)(option.key, value); }, option.value_in(plan));
        }
    }

private:
    void tell_what_ran(const Point& point) {
        if (const Method ran = method_that_ran(point); ran != point.setting.method) {
            std::ranges::find(members_, "method", [](const auto& member) { return member.first; })->second =
                write(ran);
            (*this)("asked_method", point.setting.method);
        }
    }

    /// An ordered object copies its members, however large, each time it grows. This one never grows.
    Json take() {
        Json::object_t object;
        object.reserve(members_.size());
        for (auto& [key, member] : members_) {
            object.emplace_back(key, std::move(member));
        }
        return object;
    }

    std::vector<std::pair<std::string_view, Json>> members_;
};

void expect_kind(bool condition, std::string_view kind) {
    if (!condition) {
        throw InputError(fmt::format("expected {}", kind));
    }
}

class FieldReader {
public:
    explicit FieldReader(const Json& object) : object_(object) {
        expect_kind(object.is_object(), "an object");
    }

    template <class T>
    static void read(const Json& json, T& value) {
        if constexpr (std::same_as<T, Method> || std::same_as<T, Route>) {
            // Imported runs are stored with whatever words their tables had.
            expect_kind(json.is_string(), "a word");
            value = from_name<T>(json.get_ref<const std::string&>()).value_or(T::none);
        } else if constexpr (std::is_enum_v<T>) {
            expect_kind(json.is_string(), "a word");
            value = parse_name<T>(json.get_ref<const std::string&>());
        } else if constexpr (std::same_as<T, std::string>) {
            expect_kind(json.is_string(), "text");
            value = json.get_ref<const std::string&>();
        } else if constexpr (std::same_as<T, bool>) {
            expect_kind(json.is_boolean(), "true or false");
            value = json.get<bool>();
        } else if constexpr (std::is_integral_v<T>) {
            expect_kind(json.is_number_unsigned()
                            ? std::in_range<T>(json.get<std::uint64_t>())
                            : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>()),
                        "a whole number within range");
            value = json.get<T>();
        } else if constexpr (std::is_floating_point_v<T>) {
            expect_kind(json.is_number(), "a number");
            value = json.get<T>();
        } else if constexpr (std::same_as<T, Scalar>) {
            expect_kind(json.is_number() || json.is_string(), "a number");
            value = json.is_number() ? json.get<double>()
                                     : parse_scalar(json.get_ref<const std::string&>(), "it");
        } else if constexpr (Sequence<T>) {
            expect_kind(json.is_array(), "a list");
            value.clear();
            for (const Json& item : json) {
                read(item, value.emplace_back());
            }
        } else if constexpr (ByPrecision<T>) {
            FieldReader reader(json);
            for (const Precision precision : all_values<Precision>()) {
                if (const Json* item = reader.member(name_of(precision))) {
                    read(*item, value[precision]);
                }
            }
        } else {
            FieldReader reader(json);
            protocol::fields(reader, value);
            if constexpr (std::same_as<T, Point>) {
                if (const Json* method = reader.member("method")) {
                    protocol::set_method(value.setting, method->get_ref<const std::string&>());
                }
                reader("asked_method", value.setting.method);
            }
            if constexpr (requires { protocol::check_values(value); }) {
                protocol::check_values(value);
            }
        }
    }

    template <class T>
    void operator()(std::string_view key, T& value) {
        try {
            if (const Json* json = member(key)) {
                read(*json, value);
            }
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", key, error.what()));
        }
    }

    template <class T>
    void operator()(std::string_view key, std::optional<T>& value) {
        if (member(key) != nullptr) {
            (*this)(key, value.emplace());
        }
    }

    template <class T>
    void flat(std::string_view key, std::optional<T>& value) {
        if (member(key) != nullptr) {
            protocol::fields(*this, value.emplace());
        }
    }

    void option(const WorkloadOption& option, Plan& plan) {
        OptionValue value = option.usual;
        std::visit([&](auto& typed) { (*this)(option.key, typed); }, value);
        option.set(plan, std::move(value));
    }

private:
    /// Null counts as absent.
    [[nodiscard]] const Json* member(std::string_view key) const {
        for (const auto& [name, json] : object_.get_ref<const Json::object_t&>()) {
            if (name == key) {
                return json.is_null() ? nullptr : &json;
            }
        }
        return nullptr;
    }

    const Json& object_;
};

/// Copying a JSON value recurses, and an ordered object is searched key by key, so both are bounded first.
void check_structure(std::string_view text) {
    constexpr std::size_t deepest = 32;
    constexpr int most_keys = 1000;
    std::vector<int> keys{0};
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"') {
            quoted = !quoted;
        } else if (quoted) {
            at += letter == '\\' ? 1 : 0;
        } else if (letter == '{' || letter == '[') {
            keys.push_back(0);
            if (keys.size() > deepest) {
                throw InputError("the JSON is nested too deeply");
            }
        } else if ((letter == '}' || letter == ']') && keys.size() > 1) {
            keys.pop_back();
        } else if (letter == ':' && keys.size() > 1 && ++keys.back() > most_keys) {
            throw InputError(fmt::format("a JSON object has more than {} keys", most_keys));
        }
    }
}

} // namespace

Json parse_json(std::string_view text) {
    check_structure(text);
    try {
        return Json::parse(text);
    } catch (const Json::exception& error) {
        std::string_view cause = error.what();
        cause.remove_prefix(cause.find("] ") + 2); // The library's name for the exception.
        throw InputError(fmt::format("not valid JSON: {}", printable(cause.substr(0, 200))));
    }
}

std::string dump_json(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <class T>
Json json_of(const T& value) {
    return FieldWriter::write(value);
}

template <class T>
T from_json_value(const Json& json) {
    T value;
    FieldReader::read(json, value);
    return value;
}

template <class T>
std::string to_json_text(const T& value) {
    return dump_json(json_of(value));
}

template <class T>
T from_json_text(std::string_view text) {
    return from_json_value<T>(parse_json(text));
}

#define SPLITPOINT_JSON(...)                                                                                 \
    template Json json_of(const __VA_ARGS__&);                                                               \
    template __VA_ARGS__ from_json_value(const Json&);                                                       \
    template std::string to_json_text(const __VA_ARGS__&);                                                   \
    template __VA_ARGS__ from_json_text(std::string_view);

SPLITPOINT_JSON(Plan)
SPLITPOINT_JSON(Hardware)
SPLITPOINT_JSON(Point)
SPLITPOINT_JSON(Study)
SPLITPOINT_JSON(ProbeResult)
SPLITPOINT_JSON(Profile)
SPLITPOINT_JSON(Run)
SPLITPOINT_JSON(Annotation)
SPLITPOINT_JSON(Warning)
SPLITPOINT_JSON(Timeline)
SPLITPOINT_JSON(std::vector<Warning>)
SPLITPOINT_JSON(std::vector<DeviceWork>)
SPLITPOINT_JSON(Request)
SPLITPOINT_JSON(event::Detected)
SPLITPOINT_JSON(event::Refused)
SPLITPOINT_JSON(event::Started)
SPLITPOINT_JSON(event::Progress)
SPLITPOINT_JSON(event::Finished)

} // namespace splitpoint
