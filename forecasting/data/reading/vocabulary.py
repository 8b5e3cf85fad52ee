"""What column names mean, in the languages that load files come in.

Patterns run on `words(name)`: lower case, without accents, with single spaces between words.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from forecasting.data.dataset import CONTINUOUS_WEATHER
from forecasting.data.reading.units import TEMPERATURE_UNITS, unit_in, watts, without_unit


def _any(whole: str, inside: str = "") -> re.Pattern[str]:
    """Whole words, or fragments that count anywhere (for compounds, and for Chinese)."""
    patterns = [rf"(?<![a-z])(?:{'|'.join(whole.split())})(?![a-z])", *inside.split()]
    return re.compile("|".join(patterns).replace("_", " ?"))


LOAD = _any(
    "loads? sysload demd usage use last carga charge carico conso nd tsd yuk",
    r"demand consum consom verbrauch netzlast lastgang verbruik forbruk forbrug kulutus zuzycie "
    r"zapotrzeb obciazen spotreb odber terheles fogyaszt tuketim (?<!down)(?<!up)load "
    "负荷 負荷 负载 負載 用电 用電 需要 使用量 실적 수요 부하 사용량 нагрузк потреблен φορτιο",
)
POWER = _any(
    "power energy energie energia electricity values? wert valeur valor y target actuals? "
    "readings? register import quantity qty volume",
    "leistung puissance potencia bezug afname zahlerstand мощност "
    "功率 有功 电量 電量 电能 電力 実績 示数 示值 读数 表码 数值",
)
REGISTER = _any(
    "register readings? cumulative counter odometer index", "zahlerstand 示数 示值 读数 表码 累计"
)
NOT_CONSUMED = _any(
    "gen generation generated production produced output capacity pv export exports feed_in "
    "reactive apparent(?!_temp) kvarh? mvarh? voltage current frequency factor flow farm "
    "offshore onshore",
    "erzeugung einspeis inject teruglever blind "
    "发电 發電 発電 出力 光伏 风电 无功 电压 电流 因数 负荷率 负载率 使用率",
)
FORECAST = _any(
    "fcst fc pred predicted prediction day_ahead da yhat expected scheduled plan planned p_50$",
    "forecast progno[sz] previs prevu pronost 预测 預測 予測 予想 预报 예측",
)
QUANTILE = _any("[pq]_(?:0?5|10|20|25|75|80|90|95)$ quantile percentile lower_bound upper_bound")
PLACE = _any(
    "road rd street st lane avenue ave way drive hill hills park ford farm field valley creek "
    "river lake point heights bay beach ridge bridge mill town village square court gardens? "
    "estate centre center hall house inn substation feeder"
)
QUALITY = _any("(?:q|qc|qf|flag|quality|status|source|ids?)$ quality_code")
PRICE = _any(
    "prices? lmp lbmp rrp smp apx epex spot costs? tariff revenue prix eur usd gbp aud",
    "preis precio prezzo preco prijs 价 價 価格 电费",
)
ADJUSTED = _any("adjusted adj corrected normali[sz]ed sensitive", "bereinigt corrige 修正 还原")
INDOORS = _any("indoor inside room oil winding transformer supply return", "室内 油温 绕组")
NOT_THE_AIR = _any(
    "soil ground sea water surface skin road grass module panel sst", "boden wasser 地温 土壤 水温"
)
MEANINGS = {
    "calendar": _any("school event ramadan", "ferien 学校"),
    "holiday": _any(
        "hol ferie festivo feriado day_off", "holiday feiertag 假 节日 節日 祝日 休日 休息日"
    ),
    "workday": _any("work_day working_day business_day", "werktag arbeitstag 工作日 平日"),
    "day_type": _any("day_type date_type type_of_day", "tagtyp 日类型 日期类型"),
    "dew_point": _any("dew dewp dwp[cf] dewpt dwpt dewpoint d_2_m td", "taupunkt 露点"),
    "weather": _any(
        "clouds? cloudcover cloudiness pressure pres snow snowfall visibility wet_bulb wetbulb "
        "winddeg wind_dir wind_direction wdir slp msl hdd cdd degree_days? conditions? sky",
        "luftdruck bewolk 气压 云量 风向 湿球 能见度",
    ),
    "temperature": _any(
        "temps? tmp[cf]? tmax tmin tavg tmean t_2_m dry_bulb feels_like heat_index wind_chill tair "
        "^tt ^oat$",
        "temperat teplot homersek s.cakl lampotila θερμοκρασ "
        "温度 溫度 气温 氣溫 気温 高温 低温 기온 температур",
    ),
    "humidity": _any(
        "rh relh rhum hum ^rf",
        "humid humed umid feucht vocht wilgot vlhkost 湿度 濕度 습도 влажност",
    ),
    "wind": _any(
        "wind wspd ws gusts? vent viento ^ff", "windspeed windgesch wiatr 风速 風速 风力 풍속 ветр"
    ),
    "solar": _any(
        "ghi dni dhi sunshine sun_hours insolation diffuse", "radia strahlung 辐射 辐照 日照 日射"
    ),
    "rain": _any("rain rainfall prcp precip pluie lluvia", "precipita niederschlag 雨量 降雨 降水"),
    "economy": _any("gdp cpi population economy economic income", "生产总值 人口"),
}
ELECTRIC = ("load", "power")  # the meanings of a column that may well be the load
DAY_MEANINGS = ("holiday", "workday", "day_type")  # of a column that goes into the calendar
DIRECTIONS = {
    "import": _any(
        "imports? imported afname bezug netzbezug soutirage prelevement prelievo pobor levering "
        "from_grid 1_8_\\d 1_29_\\d",
        "正向 买电 買電",
    ),
    "export": _any(
        "exports? exported injectie injection einspeisung netzeinspeisung feed_in immissione "
        "teruglevering oddanie to_grid 2_8_\\d 2_29_\\d",
        "反向 上网 売電",
    ),
}
TARIFF = _any(
    "day night peak off_peak offpeak shoulder dag nacht piek dal tag jour nuit ht nt hp hc "
    "heures_pleines heures_creuses (?:t|tariff?|rate)_\\d",
    "尖 峰 平 谷",
)
WEATHER = _any("weather wetter meteo", "天气 天氣 天気 气象")
SERIES = _any(
    "id series zone region area name meter feeder station site node country city customer "
    "building substation respondent mpan nmi ptid lclid channel variable location "
    "mprn ean",
    "regionid 户号 编号 地区 区域 台区 线路 名称 站点 表号 城市",
)
IDENTIFIER = re.compile(
    r"(.* )?(id|ptid|mpan|mprn|nmi|ean( code)?|uuid|serial( number| no)?)|lat(itude)?|lon(gitude)?"
    r"|elevation|unnamed \d+|index|row|no|nr|序号|.*(编号|户号|表号)"
)
TOTAL = _any("totals? sum summe gesamt average avg mean max min", "合计 合計 总计 平均 最大 最小")
UNIT = re.compile(
    r"(\w+ )?units?|uom|units? of measure(ment)?|(mass)?einheit|eenheid|enhet|unit[ea]|unidade?"
    r"|jednostka|单位|單位|単位|단위"
)
CLOCK = _any(
    "times? timestamps? stamps? dates? hours? clock tz offset tijd heures?", "zone zeit 时"
)

TIME = _any(
    "date time timestamp stamp datetime ds ts dt ymd day hour hr he period interval utc gmt mtu "
    "epoch year start end tag jour heure hora fecha data ora tijd tid tarih saat czas cas",
    "datum zeit date tijdstip "
    "날짜 시간 日期 时间 時間 时刻 時刻 日時 日付 时段 年月日 일시 дата время",
)
START = _any("start starting begin beginning from von van ab debut inicio hb", "开始 起始 開始")
END = _any("end ending ended he to until bis tot fin ende", "hourending endtime 结束 截止 終了")
NOT_THE_STAMP = _any(
    "created updated modified published publish issued? inserted exported generated "
    "downloaded printed received revised revision run peak max min "
    "sunrise sunset",
    "更新 创建 录入 发布 最大 最小",
)
ISSUED = _any(
    "issued? issuance run runtime init initiali[sz]ed initiali[sz]ation made as_of asof vintage "
    "origin cutoff reference base_time created creation published publish publication generated "
    "updated fetched retrieved",
    "erstell ausgabe 发布 起报 発表 발표",
)
ACTUAL = _any("actuals? observed measured metered real ist", "实际 実績")
TIME_PARTS = {
    "year": "year|yr|yyyy|jahr|annee|ano|anno|年份?",
    "month": "month|mo|mon|monat|mois|mes|mese|月份?",
    "day": "day|dy|dd|day of month|tag|jour|dia|giorno|日",
    "day_of_year": "doy|day ?of ?year",
    "hour": r"(\w+ )?(hour|hr)( ?(ending|beginning|end|start|number|of day))?( \w{2,4})?|he|hh|h"
    "|stunde|heures?|hora|ora|uur|godzina|saat|час|小?[时時]",
    "minute": "minutes?|min|分钟?",
    "period": r"(\w+ ?)?(period[oe]?|interval|slot|block|half ?hour)( (id|no|number))?|sp|tp"
    "|时段|时点|点号|コマ|時刻コード",
    "derived": r"(is )?week ?(day|end)?|day ?of ?(the )?week|(week ?)?day name|month name|"
    r"dow|week of year|quarter|season"
    "|wochentag|星期几?|周|曜日|季节|(is )?dst( ?flag)?|repeated hour flag",
}


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    plain = unicodedata.normalize("NFC", plain)
    edges = r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])|[\W_]+"
    return " ".join(re.sub(edges, " ", plain).casefold().split())


def says(pattern: re.Pattern[str], name: str) -> bool:
    return pattern.search(words(name)) is not None


@lru_cache(maxsize=4096)
def meaning(name: str) -> str:
    """A kind of factor, or: load, power (perhaps the load), rival, holiday, workday, day_type."""
    unit = unit_in(name)
    if says(PRICE, name):
        return "price"
    if says(NOT_CONSUMED, name) or (says(INDOORS, name) and not says(LOAD, name)):
        return "unrelated"
    if says(QUANTILE, name):
        return "unrelated"
    kind = next((kind for kind, pattern in MEANINGS.items() if says(pattern, name)), None)
    if says(QUALITY, name) and kind in CONTINUOUS_WEATHER:
        return "other"
    if says(LOAD, name) and not (kind and words(name).startswith("last ")):
        return "rival" if says(FORECAST, name) else "load"
    if says(ADJUSTED, re.sub(r"\[.*", "", name)) and (says(WEATHER, name) or kind == "temperature"):
        return "unrelated"  # the load, corrected for the weather
    electric = watts(unit) is not None
    if kind in ("wind", "solar") or re.search(r"\bsolar\b", words(name)):
        generated = electric or re.search(r"power|energ|功率", words(name))
        bare = kind is None and unit != "W/m²"  # beside a load, plain "solar" is usually output
        return "unrelated" if generated or bare else kind or "solar"
    if says(NOT_THE_AIR, name) and (kind == "temperature" or unit in TEMPERATURE_UNITS):
        return "weather"
    if kind and not electric:
        return kind
    if unit in TEMPERATURE_UNITS or says(WEATHER, name):
        return "temperature" if unit in TEMPERATURE_UNITS else "weather"
    if says(FORECAST, name):
        return "rival"
    return "power" if electric or says(POWER, name) else "other"


@lru_cache(maxsize=4096)
def time_part(name: str) -> str | None:
    text = words(re.sub(r"[(\[].*", "", name))
    if says(NOT_THE_STAMP, name) and text != "min":
        return None
    return next((part for part, names in TIME_PARTS.items() if re.fullmatch(names, text)), None)


def direction(name: str) -> str | None:
    """Whether a meter's register counts what is imported, or what is exported."""
    found = [way for way, pattern in DIRECTIONS.items() if says(pattern, name)]
    return found[0] if len(found) == 1 else None


def is_quantile(name: str) -> bool:
    return says(QUANTILE, name) or bool(re.search(r"(?<![\d.])\d\d? ?%\W*$", name))


def is_understood(name: str) -> bool:
    return bool(meaning(name) != "other" or says(TIME, name) or time_part(name))


@lru_cache(maxsize=4096)
def identity(name: str) -> str:
    """Equal for names that differ only in case, spacing or unit."""
    return re.sub(r"[\s_]+", "", without_unit(name).casefold()) or name


def find_name(wanted: str, names: Iterable[str]) -> str | None:
    """The one name that the user means, if they left out its case, spacing or unit."""
    names = list(names)
    if wanted in names:
        return wanted
    for form in (words, identity):
        found = [name for name in names if form(name) == form(wanted)]
        if len(found) == 1:
            return found[0]
    return None
