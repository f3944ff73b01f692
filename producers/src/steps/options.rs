//! The options that a recipe may give each tool.
//!
//! Nothing here names a file, a folder or a program, or reads more options from elsewhere.

use crate::limits;
use crate::recipe::{Fault, Text};

/// Each field is a list of names with blanks between them.
pub struct AllowList {
    /// Options without a value.
    flags: &'static str,
    /// Options with a value, after `=` or as the next item. A one-letter option may touch it.
    valued: &'static str,
    /// Options whose value is options for another tool, with commas between them.
    forwarded: &'static [(&'static str, &'static AllowList)],
}

pub const PTXAS: AllowList = AllowList {
    flags: "-c --compile-only -g --device-debug -lineinfo --generate-line-info -v --verbose \
        -ewp --extensible-whole-program -w --disable-warnings -Werror --warning-as-error \
        -astoolspatch --compile-as-tools-patch -annotate --compiler-annotations \
        -preserve-relocs --preserve-relocs -ret-end --return-at-end \
        -no-bb-merge --dont-merge-basicblocks -sp-bounds-check --sp-bounds-check \
        -disable-optimizer-consts --disable-optimizer-constants \
        -override-directive-values --override-directive-values \
        -make-errors-visible-at-exit --make-errors-visible-at-exit \
        -opt-fp-atomics --optimize-float-atomics -suppress-debug-info --suppress-debug-info \
        -suppress-stack-size-warning --suppress-stack-size-warning \
        -warn-spills --warn-on-spills -warn-lmem-usage --warn-on-local-memory-usage",
    valued: "-O --opt-level -Ofc --Ofast-compile -m --machine -e --entry -fmad --fmad \
        -maxrregcount --maxrregcount -func-maxrregcount --device-function-maxrregcount \
        -maxntid --maxntid -minnctapersm --minnctapersm -regUsageLevel --register-usage-level \
        -dlcm --def-load-cache -dscm --def-store-cache -flcm --force-load-cache \
        -fscm --force-store-cache -pic --position-independent-code -sanitize --sanitize \
        -device-stack-protector --device-stack-protector \
        -allow-expensive-optimizations --allow-expensive-optimizations",
    forwarded: &[],
};

pub const NVFATBIN: AllowList = AllowList {
    flags: "-32 -64 -c -g -cuda -opencl -compress-all -concat",
    valued: "-compress -compress-mode -host",
    forwarded: &[],
};

pub const FATBINARY: AllowList = AllowList {
    flags: "-32 --32 -64 --64 -c --device-c -g --debug -link --link \
        -compress-all --compress-all -concat --concat",
    valued: "-compress --compress -compress-mode --compress-mode",
    forwarded: &[],
};

pub const NVLINK: AllowList = AllowList {
    flags: "-g --debug -r --relocatable-link -w --disable-warnings -v --verbose \
        -dlto --dlto -lto --link-time-opt \
        -Werror --warning-as-error -preserve-relocs --preserve-relocs \
        -suppress-debug-info --suppress-debug-info \
        -suppress-arch-warning --suppress-arch-warning \
        -suppress-stack-size-warning --suppress-stack-size-warning",
    valued: "-m --machine -maxrregcount --maxrregcount -kernels-used --kernels-used \
        -variables-used --variables-used",
    forwarded: &[],
};

pub const NVJITLINK: AllowList = AllowList {
    flags: "-lto -g -lineinfo -r -optimize-unused-variables -device-stack-protector",
    valued: "-O -maxrregcount -ftz -prec-div -prec-sqrt -fma -kernels-used -variables-used",
    forwarded: &[("-Xptxas", &PTXAS)],
};

pub const TILEIRAS: AllowList = AllowList {
    flags: "-g --device-debug --lineinfo",
    valued: "-O --opt-level --host-arch --host-os --sanitize",
    forwarded: &[],
};

pub const CLANG: AllowList = AllowList {
    flags: "-g -gline-tables-only -gline-directives-only --cuda-noopt-device-debug -Os -Oz -w \
        -fgpu-rdc -fcuda-short-ptr -ffast-math -fgpu-flush-denormals-to-zero -fno-inline \
        -fno-verbose-asm",
    valued: "-O -D -U -std -fvisibility -ffp-contract",
    forwarded: &[],
};

pub const NVRTC: AllowList = AllowList {
    flags: "-G --device-debug -lineinfo --generate-line-info -dc --device-c -dw --device-w \
        -ewp --extensible-whole-program -use_fast_math --use_fast_math -w --disable-warnings \
        -default-device --device-as-default-execution-space -restrict --restrict \
        -device-int128 --device-int128 -minimal --minimal -enable-tile --enable-tile",
    valued: "-D --define-macro -U --undefine-macro -std --std -rdc --relocatable-device-code \
        -maxrregcount --maxrregcount -dopt --dopt -Ofc --Ofast-compile -ftz --ftz -fmad --fmad \
        -prec-div --prec-div -prec-sqrt --prec-sqrt -frandom-seed --frandom-seed",
    forwarded: &[("-Xptxas --ptxas-options", &PTXAS)],
};

pub const NVCC: AllowList = AllowList {
    flags: "-c --compile -dc --device-c -dw --device-w -dlink --device-link -shared --shared \
        -lib --lib -ptx --ptx -cubin --cubin -fatbin --fatbin -ltoir --ltoir \
        -enable-tile --enable-tile -tilebc --tilebc -tile-only --tile-only \
        -g --debug -G --device-debug -lineinfo --generate-line-info -src-in-ptx --source-in-ptx \
        -dlto --dlink-time-opt -lto --lto -gen-opt-lto --gen-opt-lto -r --relocatable-link \
        -reloc-ptx --relocatable-ptx -nodlink --no-device-link -ewp --extensible-whole-program \
        -no-compress --no-compress -concat --concat -use_fast_math --use_fast_math \
        -extended-lambda --extended-lambda -expt-relaxed-constexpr --expt-relaxed-constexpr \
        -keep --keep -keep-device-functions --keep-device-functions -restrict --restrict \
        -w --disable-warnings -Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets \
        -allow-unsupported-compiler --allow-unsupported-compiler",
    valued: "-arch --gpu-architecture -code --gpu-code -gencode --generate-code \
        -D --define-macro -U --undefine-macro -O --optimize -Ofc --Ofast-compile -m --machine \
        -std --std -x --x -rdc --relocatable-device-code -cudart --cudart -cudadevrt --cudadevrt \
        -compress-mode --compress-mode -maxrregcount --maxrregcount -dopt --dopt -e --entries \
        -ftz --ftz -fmad --fmad -prec-div --prec-div -prec-sqrt --prec-sqrt \
        -frandom-seed --frandom-seed -device-stack-protector --device-stack-protector",
    forwarded: &[
        ("-Xptxas --ptxas-options", &PTXAS),
        ("-Xnvlink --nvlink-options", &NVLINK),
        ("-Xfatbin --fatbin-options", &FATBINARY),
        ("-Xcompiler --compiler-options", &HOST_COMPILER),
        ("-Xlinker --linker-options", &HOST_LINKER),
    ],
};

const HOST_COMPILER: AllowList = AllowList {
    flags: "-fPIC -fpic -no-pie -fno-ident -fno-exceptions -fno-asynchronous-unwind-tables -nostdlib \
        -flto",
    valued: "-O -fvisibility",
    forwarded: &[],
};

const HOST_LINKER: AllowList = AllowList {
    flags: "-s --strip-all --gc-sections",
    valued: "--build-id --unresolved-symbols",
    forwarded: &[],
};

impl AllowList {
    pub fn check(&self, options: &[Text]) -> Result<(), Fault> {
        Fault::at_most(options.len(), limits::ITEMS_IN_STEP, "options")?;
        self.check_each(&mut options.iter().map(|option| &**option))
    }

    fn check_each(&self, options: &mut dyn Iterator<Item = &str>) -> Result<(), Fault> {
        while let Some(option) = options.next() {
            if has(self.flags, option) {
                continue;
            }
            let (name, value) = self.split(option);
            let forwarded = self.forwarded.iter().find(|(names, _)| has(names, name));
            if forwarded.is_none() && !has(self.valued, name) {
                let mut reason = format!("the option `{option}` is not on the allow-list");
                if option.contains(' ') {
                    reason += "; an option and its value are two items, or are joined by `=`";
                }
                return Err(Fault::Forbidden(reason));
            }
            let value = (value.or_else(|| options.next()))
                .ok_or_else(|| Fault::Invalid(format!("the option `{name}` needs a value")))?;
            match forwarded {
                Some((_, list)) => list.check_each(&mut value.split(','))?,
                None => check_value(name, value)?,
            }
        }
        Ok(())
    }

    fn split<'a>(&self, option: &'a str) -> (&'a str, Option<&'a str>) {
        let (name, value) = (option.split_once('=')).map_or((option, None), |(n, v)| (n, Some(v)));
        match option.split_at_checked(2) {
            // A name that merely begins like a one-letter option must not pass for it.
            Some((short @ ("-D" | "-U"), value)) if !value.is_empty() => (short, Some(value)),
            Some((short @ ("-O" | "-m"), value)) if value.parse::<u8>().is_ok() => {
                (short, Some(value))
            }
            _ => (name, value),
        }
    }
}

/// Checks that a value is a plain word, which no tool could take for a path or an option.
pub fn check_value(name: &str, value: &str) -> Result<(), Fault> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.,+=[]-".contains(c);
    if value.chars().all(is_plain) && !value.starts_with(['-', '.']) && !value.contains(",-") {
        return Ok(());
    }
    let reason = format!("the value `{value}` of `{name}` is not a plain word");
    Err(Fault::Forbidden(reason))
}

/// `sm_80`, for which a recipe may write `80`.
pub fn real_arch(arch: &str) -> String {
    if arch.starts_with(|first: char| first.is_ascii_digit()) {
        format!("sm_{arch}")
    } else {
        arch.to_owned()
    }
}

fn has(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}
