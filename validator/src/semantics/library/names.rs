//! The functions that LLVM may recognize by name, and then fold or give attributes.

/// These also come with the suffixes `f` and `l`.
const MATH: &str = "acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh erf exp exp10 exp2 expm1 fabs fdim floor \
    fmax fmin fmaximum_num fminimum_num fmod frexp hypot ilogb ldexp log log10 log1p log2 logb modf nan nearbyint nextafter \
    nexttoward pow remainder remquo rint round roundeven scalbln scalbn sin sincos sinh sqrt tan tanh tgamma trunc";

const OTHERS: &str = "abort abs access aligned_alloc atexit atof atoi atol atoll bcmp bcopy bzero calloc chmod chown clearerr closedir \
    ctermid execl execle execlp execv execvP execve execvp execvpe exit _Exit fclose fdopen feof ferror fflush ffs ffsl ffsll fgetc \
    fgetpos fgets fileno fiprintf flockfile fls flsl flsll fopen fork fprintf fputc fputs fread free fscanf fseek fseeko fsetpos \
    fstat fstatvfs ftell ftello ftrylockfile funlockfile fwrite getc getchar getenv getitimer getlogin_r getpwnam gets \
    gettimeofday htonl htons iprintf isascii isdigit labs lchown llabs lstat malloc memalign memccpy memchr memcmp memcpy memmove \
    mempcpy memrchr memset memset_pattern4 memset_pattern8 memset_pattern16 mkdir mktime ntohl ntohs open opendir pclose perror \
    popen posix_memalign pread printf putc putchar puts pvalloc pwrite qsort read readlink realloc reallocarray reallocf realpath \
    remove rename rewind rmdir scanf setbuf setitimer setvbuf siprintf snprintf sprintf sscanf stat statvfs stpcpy stpncpy \
    strcasecmp strcat strchr strcmp strcoll strcpy strcspn strdup strlcat strlcpy strlen strncasecmp strncat strncmp strncpy \
    strndup strnlen strpbrk strrchr strspn strstr strtod strtof strtok strtok_r strtol strtold strtoll strtoul strtoull strxfrm \
    system times tmpfile toascii uname ungetc unlink unsetenv utime utimes valloc vfprintf vfscanf vprintf vscanf vsnprintf \
    vsprintf vsscanf wcslen write";

/// The names of the compiler's and the C++ library's own helpers start so.
const PREFIXES: &str = "_Znw _Zna _Zdl _Zda _ZSt9terminate _IO_ vec_ __atomic_ __cospi __sinpi __sincospi __exp10 __isoc __kmpc_ \
    __nvvm_ __small_ __str __size_returning_new __cxa_atexit __cxa_guard_ __cxa_throw ??2@ ??3@ ??_U@ ??_V@";

pub fn is_library_function(name: &str) -> bool {
    let listed = |list: &str, name: &str| list.split_ascii_whitespace().any(|word| word == name);
    let plain = name.strip_suffix("_unlocked").or(name.strip_suffix("64")).unwrap_or(name);
    listed(OTHERS, plain)
        || listed(MATH, name)
        || name.strip_suffix(['f', 'l']).is_some_and(|name| listed(MATH, name))
        || PREFIXES.split_ascii_whitespace().any(|prefix| name.starts_with(prefix))
        || name.starts_with("__") && (name.ends_with("_chk") || name.ends_with("_finite"))
}

/// Whether its model is a loop over characters.
pub fn walks_strings(name: &str) -> bool {
    ["str", "stp", "wcs", "memchr", "memcmp", "bcmp"].iter().any(|stem| name.starts_with(stem))
        && is_library_function(name)
}
