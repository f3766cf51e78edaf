// What the sites call their fields and buttons, and the sheets their columns. The translations are model-written.

export type Wording = {
  language: string;
  /** The page's `lang`. */
  tag?: string;
  /** Mimic has no word list for it, so every write needs `--yes`. */
  unlisted?: true;
  title: string;
  item: string;
  amount: string;
  code: string;
  name: string;
  phone: string;
  city: string;
  note: string;
  user: string;
  password: string;
  edit: string;
  save: string;
  saved: string;
  signIn: string;
};

export const ENGLISH: Wording = {
  language: "English",
  tag: "en",
  title: "Office",
  item: "Item",
  amount: "Amount",
  code: "Code",
  name: "Name",
  phone: "Phone",
  city: "City",
  note: "Note",
  user: "User",
  password: "Password",
  edit: "Edit",
  save: "Save",
  saved: "Saved",
  signIn: "Sign in",
};

/** English, on a page that doesn't say so. */
export const PLAIN: Wording = { ...ENGLISH, tag: undefined };

export const GERMAN: Wording = {
  language: "German",
  tag: "de",
  title: "Verwaltung",
  item: "Artikel",
  amount: "Menge",
  code: "Nummer",
  name: "Name",
  phone: "Telefon",
  city: "Stadt",
  note: "Notiz",
  user: "Benutzer",
  password: "Passwort",
  edit: "Bearbeiten",
  save: "Speichern",
  saved: "Gespeichert",
  signIn: "Anmelden",
};

export const FRENCH: Wording = {
  language: "French",
  tag: "fr",
  title: "Gestion",
  item: "Article",
  amount: "Quantité",
  code: "Référence",
  name: "Nom",
  phone: "Téléphone",
  city: "Ville",
  note: "Remarque",
  user: "Utilisateur",
  password: "Mot de passe",
  edit: "Modifier",
  save: "Enregistrer",
  saved: "Enregistré",
  signIn: "Se connecter",
};

export const SPANISH: Wording = {
  language: "Spanish",
  tag: "es",
  title: "Oficina",
  item: "Artículo",
  amount: "Cantidad",
  code: "Referencia",
  name: "Nombre",
  phone: "Teléfono",
  city: "Ciudad",
  note: "Nota",
  user: "Usuario",
  password: "Contraseña",
  edit: "Editar",
  save: "Guardar",
  saved: "Guardado",
  signIn: "Iniciar sesión",
};

export const PORTUGUESE: Wording = {
  language: "Portuguese",
  tag: "pt",
  title: "Escritório",
  item: "Artigo",
  amount: "Quantidade",
  code: "Referência",
  name: "Nome",
  phone: "Telefone",
  city: "Cidade",
  note: "Observação",
  user: "Utilizador",
  password: "Senha",
  edit: "Editar",
  save: "Salvar",
  saved: "Salvo",
  signIn: "Entrar",
};

export const ITALIAN: Wording = {
  language: "Italian",
  tag: "it",
  title: "Ufficio",
  item: "Articolo",
  amount: "Quantità",
  code: "Riferimento",
  name: "Nome",
  phone: "Telefono",
  city: "Città",
  note: "Nota",
  user: "Utente",
  password: "Password",
  edit: "Modifica",
  save: "Salva",
  saved: "Salvato",
  signIn: "Accedi",
};

export const DUTCH: Wording = {
  language: "Dutch",
  tag: "nl",
  title: "Kantoor",
  item: "Artikel",
  amount: "Aantal",
  code: "Nummer",
  name: "Naam",
  phone: "Telefoon",
  city: "Plaats",
  note: "Opmerking",
  user: "Gebruiker",
  password: "Wachtwoord",
  edit: "Bewerken",
  save: "Opslaan",
  saved: "Opgeslagen",
  signIn: "Inloggen",
};

export const POLISH: Wording = {
  language: "Polish",
  tag: "pl",
  title: "Biuro",
  item: "Towar",
  amount: "Ilość",
  code: "Numer",
  name: "Nazwisko",
  phone: "Telefon",
  city: "Miasto",
  note: "Uwagi",
  user: "Użytkownik",
  password: "Hasło",
  edit: "Edytuj",
  save: "Zapisz",
  saved: "Zapisano",
  signIn: "Zaloguj się",
};

export const RUSSIAN: Wording = {
  language: "Russian",
  tag: "ru",
  title: "Контора",
  item: "Товар",
  amount: "Количество",
  code: "Номер",
  name: "Имя",
  phone: "Телефон",
  city: "Город",
  note: "Заметка",
  user: "Пользователь",
  password: "Пароль",
  edit: "Изменить",
  save: "Сохранить",
  saved: "Сохранено",
  signIn: "Войти",
};

export const TURKISH: Wording = {
  language: "Turkish",
  tag: "tr",
  title: "Ofis",
  item: "Ürün",
  amount: "Miktar",
  code: "Numara",
  name: "Ad",
  phone: "Telefon",
  city: "Şehir",
  note: "Açıklama",
  user: "Kullanıcı",
  password: "Parola",
  edit: "Düzenle",
  save: "Kaydet",
  saved: "Kaydedildi",
  signIn: "Giriş yap",
};

export const JAPANESE: Wording = {
  language: "Japanese",
  tag: "ja",
  title: "業務管理",
  item: "品目",
  amount: "数量",
  code: "番号",
  name: "氏名",
  phone: "電話",
  city: "都市",
  note: "備考",
  user: "ユーザー",
  password: "パスワード",
  edit: "編集",
  save: "保存",
  saved: "保存しました",
  signIn: "ログイン",
};

export const CHINESE: Wording = {
  language: "Chinese",
  tag: "zh",
  title: "办公系统",
  item: "物品",
  amount: "数量",
  code: "编号",
  name: "姓名",
  phone: "电话",
  city: "城市",
  note: "备注",
  user: "用户",
  password: "密码",
  edit: "编辑",
  save: "保存",
  saved: "已保存",
  signIn: "登录",
};

export const KOREAN: Wording = {
  language: "Korean",
  tag: "ko",
  title: "업무 관리",
  item: "품목",
  amount: "수량",
  code: "번호",
  name: "이름",
  phone: "전화",
  city: "도시",
  note: "메모",
  user: "사용자",
  password: "비밀번호",
  edit: "수정",
  save: "저장",
  saved: "저장되었습니다",
  signIn: "로그인",
};

export const FINNISH: Wording = {
  language: "Finnish",
  tag: "fi",
  unlisted: true,
  title: "Toimisto",
  item: "Tuote",
  amount: "Määrä",
  code: "Numero",
  name: "Nimi",
  phone: "Puhelin",
  city: "Kaupunki",
  note: "Huomautus",
  user: "Käyttäjä",
  password: "Salasana",
  edit: "Muokkaa",
  save: "Tallenna",
  saved: "Tallennettu",
  signIn: "Kirjaudu",
};

export const GREEK: Wording = {
  language: "Greek",
  tag: "el",
  unlisted: true,
  title: "Γραφείο",
  item: "Είδος",
  amount: "Ποσότητα",
  code: "Αριθμός",
  name: "Όνομα",
  phone: "Τηλέφωνο",
  city: "Πόλη",
  note: "Σημείωση",
  user: "Χρήστης",
  password: "Συνθηματικό",
  edit: "Επεξεργασία",
  save: "Αποθήκευση",
  saved: "Αποθηκεύτηκε",
  signIn: "Σύνδεση",
};

export const THAI: Wording = {
  language: "Thai",
  tag: "th",
  unlisted: true,
  title: "สำนักงาน",
  item: "สินค้า",
  amount: "จำนวน",
  code: "หมายเลข",
  name: "ชื่อ",
  phone: "โทรศัพท์",
  city: "เมือง",
  note: "หมายเหตุ",
  user: "ผู้ใช้",
  password: "รหัสผ่าน",
  edit: "แก้ไข",
  save: "บันทึก",
  saved: "บันทึกแล้ว",
  signIn: "เข้าสู่ระบบ",
};
