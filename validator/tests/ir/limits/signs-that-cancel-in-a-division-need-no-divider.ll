; Signs that cancel in a division need no divider.

; EXPECT: correct
define <16 x double> @src(<16 x double> %x, <16 x double> %y) {
  %a = fneg <16 x double> %x
  %b = fneg <16 x double> %y
  %r = fdiv <16 x double> %a, %b
  ret <16 x double> %r
}

; EXPECT: correct
define <16 x double> @tgt(<16 x double> %x, <16 x double> %y) {
  %r = fdiv <16 x double> %x, %y
  ret <16 x double> %r
}
