// Reads a file with LLVM, and copies the result into a profile through the public builder.
#include "reader.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/ProfileData/SampleProfReader.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>
#include <set>

using namespace llvm;
using namespace llvm::sampleprof;

namespace {

// Without a handler, LLVM ends the process at the first error in a text file.
struct Silence : DiagnosticHandler {
    bool handleDiagnostics(const DiagnosticInfo &) override {
        return true;
    }
};

LLVMContext &silent_context() {
    static LLVMContext *const context = [] {
        auto *made = new LLVMContext;
        made->setDiagnosticHandler(std::make_unique<Silence>());
        return made;
    }();
    return *context;
}

sprof42_name name_of(StringRef text) {
    return {text.data(), text.size(), 0};
}

sprof42_name name_of(FunctionId id) {
    return id.isStringRef() ? name_of(id.stringRef()) : sprof42_name{nullptr, 0, id.getHashCode()};
}

sprof42_location location_of(LineLocation location) {
    return {location.LineOffset, location.Discriminator};
}

void copy_body(sprof42_builder *builder, const FunctionSamples &body, bool probe_based) {
    sprof42_builder_metadata(builder, probe_based ? body.getFunctionHash() : 0,
                             body.getContext().getAllAttributes());
    for (const auto &[location, record] : body.getBodySamples()) {
        sprof42_builder_record(builder, location_of(location), record.getSamples());
        for (const auto &[target, count] : record.getCallTargets())
            sprof42_builder_target(builder, name_of(target), count);
    }
#if LLVM_VERSION_MAJOR >= 22
    for (const auto &[location, vtables] : body.getCallsiteTypeCounts()) {
        sprof42_builder_vtable_site(builder, location_of(location));
        for (const auto &[vtable, count] : vtables)
            sprof42_builder_target(builder, name_of(vtable), count);
    }
#endif
    for (const auto &[location, inlinees] : body.getCallsiteSamples()) {
        for (const auto &[name, inlinee] : inlinees) {
            sprof42_builder_enter(builder, location_of(location), name_of(name),
                                  inlinee.getTotalSamples());
            copy_body(builder, inlinee, probe_based);
            sprof42_builder_leave(builder);
        }
    }
}

void copy_function(sprof42_builder *builder, const FunctionSamples &function, bool probe_based) {
    SampleContextFrames frames = function.getContext().getContextFrames();
    for (size_t i = 0; i + 1 < frames.size(); i++)
        sprof42_builder_caller(builder, name_of(frames[i].Func), location_of(frames[i].Location));
    sprof42_builder_function(builder, name_of(function.getFunction()), function.getTotalSamples(),
                             function.getHeadSamples());
    copy_body(builder, function, probe_based);
}

// The list can only be written out, as names that each end with a NUL.
void copy_symbols(sprof42_profile *profile, ProfileSymbolList &symbols) {
    std::string names;
    raw_string_ostream stream(names);
    if (symbols.write(stream))
        std::abort();
    for (StringRef rest = stream.str(); !rest.empty();) {
        auto [name, after] = rest.split('\0');
        if (sprof42_profile_add_symbol(profile, name_of(name)) != SPROF42_OK)
            std::abort();
        rest = after;
    }
}

uint32_t features_of(const SampleProfileReader &reader) {
    return (reader.profileIsCS() ? SPROF42_CONTEXTS : 0) |
           (reader.profileIsProbeBased() ? SPROF42_PROBES : 0) |
           (reader.profileIsFS() ? SPROF42_FS : 0) |
           (reader.profileIsPreInlined() ? SPROF42_PREINLINED : 0) |
           (reader.getSummary().isPartialProfile() ? SPROF42_PARTIAL : 0);
}

std::unique_ptr<SampleProfileReader> read_file(StringRef bytes, const Module *module) {
    auto buffer = MemoryBuffer::getMemBufferCopy(bytes);
    // The last pass keeps every bit of a flow-sensitive discriminator.
    auto created = SampleProfileReader::create(buffer, silent_context(), *vfs::getRealFileSystem(),
                                               FSDiscriminatorPass::PassLast);
    if (!created)
        return nullptr;
    (*created)->setModule(module);
    return (*created)->read() ? nullptr : std::move(*created);
}

// Gives the module every function that has a name, and returns the hashes of its functions. A hash
// cannot be turned back, so for a hashed file the module has the names that the seeds use.
std::set<uint64_t> declare_functions(Module &module, SampleProfileReader &reader) {
    std::set<StringRef> names = {"a", "b", "c", "f", "g", "h", "z", "main"};
    for (const auto &entry : reader.getProfiles())
        if (entry.second.getFunction().isStringRef())
            names.insert(entry.second.getFunction().stringRef());
    std::set<uint64_t> hashes;
    for (StringRef name : names) {
        auto *type = FunctionType::get(Type::getVoidTy(module.getContext()), false);
        // Which suffixes a compiler takes off a name is not at issue here.
        Function::Create(type, Function::ExternalLinkage, name, module)
            ->addFnAttr("sample-profile-suffix-elision-policy", "none");
        hashes.insert(FunctionId(name).getHashCode());
    }
    return hashes;
}

} // namespace

unsigned llvm_major_version(void) {
    return LLVM_VERSION_MAJOR;
}

sprof42_profile *llvm_read(const uint8_t *data, size_t size, bool as_compiler) {
    StringRef bytes(reinterpret_cast<const char *>(data), size);
    Module module("unit", silent_context());
    auto whole = read_file(bytes, nullptr);
    if (!whole)
        return nullptr;
    auto declared = as_compiler ? declare_functions(module, *whole) : std::set<uint64_t>();
    auto by_offsets = as_compiler ? read_file(bytes, &module) : nullptr;
    if (as_compiler && !by_offsets)
        return nullptr;
    SampleProfileReader &reader = as_compiler ? *by_offsets : *whole;

    sprof42_builder *builder = sprof42_builder_new(nullptr);
    sprof42_builder_features(builder, features_of(reader));
    // What the module lacks comes from the whole file, so that the result can be compared whole.
    auto copy_functions = [&](SampleProfileReader &from, size_t in_module) {
        for (const auto &entry : from.getProfiles())
            if (declared.count(entry.second.getFunction().getHashCode()) == in_module)
                copy_function(builder, entry.second, reader.profileIsProbeBased());
    };
    copy_functions(*whole, 0);
    copy_functions(reader, 1);
    sprof42_profile *profile;
    if (sprof42_builder_finish(builder, &profile) != SPROF42_OK)
        return nullptr;
    if (auto symbols = reader.getProfileSymbolList())
        copy_symbols(profile, *symbols);
    return profile;
}
