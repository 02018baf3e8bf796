//! The names under which LLVM may expect the C or C++ library. The context cannot give those a body of its own.

const PREFIXES: &str = "_ str stp mem wcs wmem ato putc puts getc gets getenv getitimer getlogin getpw gettime \
    ffs fls isascii isdigit toascii fput fget fread fwrite fopen fclose fseek ftell fstat fflush feof ferror fileno \
    posix_ vec_ hton ntoh";

const SUFFIXES: &str = "printf scanf alloc abs exit jmp memalign";

const NAMES: &str = "abort access bcmp bcopy bzero chmod chown free lstat mkdir open perror pread pwrite qsort read \
    readlink realpath reallocf reallocarray remove rename rewind rmdir stat system times uname ungetc unlink write";

pub fn may_have(name: &str) -> bool {
    PREFIXES.split(' ').any(|prefix| name.starts_with(prefix))
        || SUFFIXES.split(' ').any(|suffix| name.ends_with(suffix))
        || NAMES.split(' ').any(|known| name == known)
}
