/// Declares an enum whose variants are keywords of the IR.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
        pub enum $name { $(#[strum(serialize = $text)] $variant),* }

        impl $name {
            pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

            pub fn keyword(self) -> &'static str {
                self.into()
            }

            pub fn from_keyword(text: &str) -> Option<Self> {
                text.parse().ok()
            }
        }
    };
}
pub(crate) use keywords;
