/** The headings that code adds to a report, and the words before the number of a page and of a line. */
export type Headings = Record<
  "references" | "limits" | "files" | "unverified" | "sources" | "calculations" | "page" | "line",
  string
>;

/** By language: its most common words, or the letters of its script. */
const SIGNS = {
  en: words("the of and to is are was in a for with it by on"),
  de: words("der die das und ist sind von mit für im den dem ein eine nicht auf um pro bei beträgt"),
  fr: words("le la les de des du et est sont un une pour dans par en au sur à que"),
  es: words("el la los las de del y es son un una para por en al con que se"),
  it: words("il la le gli di del della e è sono un una per nel con che al"),
  pt: words("o os de do da dos e é são um uma para por em no na com que ao não"),
  nl: words("de het een en van is zijn in voor met op niet dat per bedraagt"),
  sv: words("och är att av för med på till det en ett som inte"),
  da: words("og er at af for med på til det en et som ikke"),
  no: words("og er at av for med på til det en et som ikke"),
  ca: words("el la els les de del i és són un una per amb al que"),
  ro: words("și în de la cu este sunt un o pe din pentru că"),
  cs: words("v z na je jsou se do pro že od za činí"),
  pl: words("w z na jest się do nie że oraz od wynosi"),
  tr: words("ve bir bu için ile olarak göre daha"),
  ru: /\p{sc=Cyrl}*[ыэ]\p{sc=Cyrl}*|(?<!\p{L})(?:[исв]|на|за|по|что)(?!\p{L})/gu,
  bg: words("и с на за е са от се да че"),
  uk: /\p{sc=Cyrl}*[іїє]\p{sc=Cyrl}*/gu,
  ar: /(?<!\p{L})ال\p{sc=Arab}+/gu,
  he: /\p{sc=Hebr}+/gu,
  hi: /\p{sc=Deva}+/gu,
  ko: /\p{sc=Hang}+/gu,
  ja: /[\p{sc=Hira}\p{sc=Kana}]/gu,
  zh: /\p{sc=Han}{3}/gu,
};

/** For each of those languages: its headings, in the order of `Headings`. */
const HEADINGS: Record<string, string> = {
  en: "References|Limits|Files|Unverified|Sources|Own calculations|p.|line",
  de: "Belege|Einschränkungen|Dateien|Nicht belegt|Quellen|Eigene Berechnungen|S.|Zeile",
  fr: "Références|Limites|Fichiers|Non vérifié|Sources|Calculs propres|p.|ligne",
  es: "Referencias|Limitaciones|Archivos|Sin verificar|Fuentes|Cálculos propios|p.|línea",
  it: "Riferimenti|Limiti|File|Non verificato|Fonti|Calcoli propri|p.|riga",
  pt: "Referências|Limitações|Arquivos|Não verificado|Fontes|Cálculos próprios|p.|linha",
  nl: "Verwijzingen|Beperkingen|Bestanden|Niet geverifieerd|Bronnen|Eigen berekeningen|p.|regel",
  sv: "Referenser|Begränsningar|Filer|Ej verifierat|Källor|Egna beräkningar|s.|rad",
  da: "Referencer|Begrænsninger|Filer|Ikke bekræftet|Kilder|Egne beregninger|s.|linje",
  no: "Referanser|Begrensninger|Filer|Ikke bekreftet|Kilder|Egne beregninger|s.|linje",
  ca: "Referències|Limitacions|Fitxers|No verificat|Fonts|Càlculs propis|p.|línia",
  ro: "Referințe|Limitări|Fișiere|Neverificat|Surse|Calcule proprii|p.|rândul",
  cs: "Odkazy|Omezení|Soubory|Neověřeno|Zdroje|Vlastní výpočty|s.|řádek",
  pl: "Przypisy|Ograniczenia|Pliki|Niezweryfikowane|Źródła|Obliczenia własne|s.|wiersz",
  tr: "Kaynakça|Sınırlamalar|Dosyalar|Doğrulanmamış|Kaynaklar|Kendi hesaplamalarımız|s.|satır",
  ru: "Ссылки|Ограничения|Файлы|Не подтверждено|Источники|Собственные расчёты|с.|строка",
  bg: "Препратки|Ограничения|Файлове|Непотвърдено|Източници|Собствени изчисления|с.|ред",
  uk: "Посилання|Обмеження|Файли|Не підтверджено|Джерела|Власні розрахунки|с.|рядок",
  ar: "المراجع|القيود|الملفات|غير مؤكد|المصادر|حسابات خاصة|ص.|سطر",
  he: "הפניות|מגבלות|קבצים|לא אומת|מקורות|חישובים עצמיים|עמ׳|שורה",
  hi: "संदर्भ|सीमाएँ|फ़ाइलें|असत्यापित|स्रोत|स्वयं की गणनाएँ|पृ.|पंक्ति",
  ko: "참고 문헌|한계|파일|미확인|출처|자체 계산|p.|행",
  ja: "参考文献|制約事項|ファイル|未検証|出典|独自の計算|p.|行",
  zh: "参考文献|局限性|文件|未核实|来源|自行计算|页|行",
} satisfies Record<keyof typeof SIGNS, string>;

/** A language must have this many signs, and one for every so many words, or a quoted name could decide. */
const LEAST = { signs: 2, share: 1 / 12 };

/** The code of the language that `--language` names, or else of the text. It is "en" for one that has no headings. */
export function languageOf(text: string, named = ""): string {
  const wanted = named.toLowerCase();
  const isNamed = (code: string): boolean =>
    wanted.split(/[-_]/)[0] === code ||
    ["en", code].some((locale) =>
      wanted.includes(new Intl.DisplayNames(locale, { type: "language" }).of(code)?.toLowerCase() ?? code),
    );
  if (wanted) return Object.keys(HEADINGS).find(isNamed) ?? "en";
  const prose = text
    .replace(/```[\s\S]*?```|\[[^\]\n]*\d\]|\]\(\S*\)|^\|.*/gm, " ")
    .slice(0, 5000)
    .toLowerCase();
  const least = Math.max(LEAST.signs, (prose.match(/\p{L}+/gu)?.length ?? 0) * LEAST.share);
  const counts = Object.entries(SIGNS).map(([code, signs]) => ({ code, count: prose.match(signs)?.length ?? 0 }));
  return counts.sort((a, b) => b.count - a.count).find(({ count }) => count >= least)?.code ?? "en";
}

export function headingsIn(language = "en"): Headings {
  const [references, limits = "", files = "", unverified = "", sources = "", calculations = "", page = "", line = ""] =
    HEADINGS[language]?.split("|") ?? [];
  return references ? { references, limits, files, unverified, sources, calculations, page, line } : headingsIn();
}

/** The text before the first of these sections, in whichever language. */
export function beforeSection(report: string, ...sections: (keyof Headings)[]): string {
  const names = Object.keys(HEADINGS).flatMap((code) => sections.map((section) => headingsIn(code)[section]));
  return report.split(new RegExp(`^## (?:${names.join("|")})$`, "m"))[0] ?? "";
}

function words(list: string): RegExp {
  return new RegExp(`(?<![\\p{L}'’.])(?:${list.replaceAll(" ", "|")})(?![\\p{L}'’])`, "gu");
}
